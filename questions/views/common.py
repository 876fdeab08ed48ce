from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from questions import rights
from questions.errors import NotAllowed, Refused
from questions.limits import TooFast
from questions.models import Answer, Comment, Question
from questions.models.posts import MAX_TITLE_LENGTH
from questions.visibility import Viewer, visible_questions


def find_question(viewer: Viewer, pk: int) -> Question:
    return get_object_or_404(visible_questions(viewer, by_link=True).select_related("revision", "category"), pk=pk)


def find_answer(viewer: Viewer, pk: int) -> Answer:
    answer = get_object_or_404(Answer, pk=pk)
    if not rights.may_see(viewer, answer):
        raise Http404
    answer.question = find_question(viewer, answer.question_id)
    return answer


def find_post(viewer: Viewer, kind: str, pk: int) -> Question | Answer:
    return find_question(viewer, pk) if kind == "questions" else find_answer(viewer, pk)


def find_comment(viewer: Viewer, pk: int) -> Comment:
    comment = get_object_or_404(Comment, pk=pk)
    if not rights.may_see(viewer, comment):
        raise Http404
    if comment.question_id:
        comment.question = find_question(viewer, comment.question_id)
    elif comment.answer_id:
        comment.answer = find_answer(viewer, comment.answer_id)
    return comment


def query_text(request: HttpRequest) -> str:
    return " ".join(request.GET.get("q", "").replace("\0", " ").split())[:MAX_TITLE_LENGTH]


def status_of(refusal: Refused) -> int:
    return 429 if isinstance(refusal, TooFast) else 403 if isinstance(refusal, NotAllowed) else 400


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For a button with no draft to lose: the next page says why nothing happened."""
    try:
        yield
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    except Refused as refusal:
        messages.error(request, str(refusal))
