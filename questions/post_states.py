"""Closing, removing and restoring posts: what follows from it, and its place in the moderators' history.

Call it all inside `forum_write`. `questions.posting` checks who may.
"""

from django.utils.translation import gettext as _

from questions import decisions
from questions.changes import announce_change
from questions.counts import recount_answers
from questions.errors import Stale
from questions.models import Answer, Comment, Question, User
from questions.models.decisions import Action, PostChange
from questions.rights import AnyPost


def update(post: AnyPost, **values: object) -> None:
    for name, value in values.items():
        setattr(post, name, value)
    post.save(update_fields=list(values))


def set_state(post: AnyPost, state: str, **values: object) -> None:
    was_removed = post.is_removed
    update(post, state=state, **values)
    if isinstance(post, Answer):
        # Restoring it later must not bring a second accepted answer.
        update(post, accepted=post.accepted and not post.is_removed)
        recount_answers(post.question_id)
    elif isinstance(post, Question):
        announce_change([post.pk])
        if post.is_removed:
            decisions.question_removed(post)
        elif was_removed:
            decisions.question_restored(post)


def change(user: User, kind: Action.Kind, post: AnyPost, state: str, **values: object) -> None:
    """Set a post's state. If a moderator does it, it is a step in the history."""
    before, accepted = _standing(post), isinstance(post, Answer) and post.accepted
    set_state(post, state, **values)
    if user.is_moderator and _standing(post) != before:
        question = _question_of(post)
        PostChange.objects.create(
            action=Action.objects.create(moderator=user, kind=kind, question=question),
            answer=post if isinstance(post, Answer) else None,
            comment=post if isinstance(post, Comment) else None,
            before=before,
            after=_standing(post),
            was_accepted=accepted,
        )


def revert(action: Action) -> None:
    step = action.post_change
    post = step.comment or step.answer or Question.objects.get(pk=action.question_id or 0)
    if post.erased:
        raise Stale(_("That post has been erased since, so the step cannot be undone."))
    if _standing(post) != step.after:
        raise Stale(_("That post has been closed, reopened, removed or restored since. Undo the later step first."))
    set_state(post, **step.before)
    if isinstance(post, Answer) and step.was_accepted and post.question_id == action.question_id:
        update(post, accepted=not post.question.answers.filter(accepted=True).exists())
        announce_change([post.question_id])


def forget(question: Question) -> None:
    """A reason for closing may quote the question, so it must not outlive an erasure."""
    PostChange.objects.filter(action__question=question, answer=None, comment=None).update(before={}, after={})


def _standing(post: AnyPost) -> dict[str, object]:
    reason = {"close_reason": post.close_reason} if isinstance(post, Question) else {}
    return {"state": post.state, "removed_by_author": post.removed_by_author, **reason}


def _question_of(post: AnyPost) -> Question | None:
    if isinstance(post, Comment) and post.answer:
        return post.answer.question
    return post if isinstance(post, Question) else post.question
