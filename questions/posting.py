"""What members do to questions and answers. The pages and the API both call these."""

from questions import markup
from questions.changes import announce_change, announce_revision, forum_write
from questions.models import Answer, Category, Question, Revision, User


@forum_write()
def ask(author: User, title: str, body: str = "", *, category: Category | None = None) -> Question:
    question = Question.objects.create(
        author=author,
        author_name=author.username,
        category=category,
        category_origin=Question.CategoryOrigin.CHOSEN if category else "",
    )
    question.revision = Revision.objects.create(question=question, title=title, editor=author, **markup.render(body))
    question.save(update_fields=["revision"])
    announce_revision([question.pk])
    return question


@forum_write()
def answer(author: User, question: Question, body: str) -> Answer:
    posted = Answer.objects.create(question=question, author=author, author_name=author.username, **markup.render(body))
    recount_answers(question.pk)
    return posted


def recount_answers(question_id: int) -> None:
    count = Answer.objects.filter(question_id=question_id, state="visible").count()
    Question.objects.filter(pk=question_id).update(answer_count=count)
    announce_change([question_id])
