from questions.models import imports, integrations, notices, review
from questions.models.accounts import User
from questions.models.decisions import Decision
from questions.models.posts import Answer, Category, Comment, Question, Revision, Tag
from questions.models.work import ChangeCounter, PendingWork

__all__ = [
    "Answer",
    "Category",
    "ChangeCounter",
    "Comment",
    "Decision",
    "PendingWork",
    "Question",
    "Revision",
    "Tag",
    "User",
    "imports",
    "integrations",
    "notices",
    "review",
]
