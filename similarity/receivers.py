"""What the forum's announcements set off. Imported by every command, so it loads no numerical code."""

from typing import Any

from celery import signature
from django.dispatch import receiver

from questions.changes import work_pending
from questions.models import Question
from questions.posting import question_erased
from questions.waking import wake
from similarity.models import StoredVectors


@receiver(work_pending)
def wake_scanner(**kwargs: Any) -> None:
    wake(signature("similarity.tasks.process_pending"))


@receiver(question_erased)
def erase_vectors(question: Question, **kwargs: Any) -> None:
    StoredVectors.objects.filter(revision__question=question).delete()
