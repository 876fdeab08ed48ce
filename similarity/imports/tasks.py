from celery import shared_task

from questions.models.imports import Upload
from questions.waking import wake
from similarity.imports import working


@shared_task
def run_import() -> None:
    """Long, but only one runs at a time, so it takes one of the worker's threads at most."""
    working.import_waiting()


@shared_task
def resume_imports() -> None:
    working.recover()
    if Upload.objects.filter(state=Upload.State.WAITING).exists():
        wake(run_import)
