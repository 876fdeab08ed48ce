from celery import shared_task

from training import runs, supervising
from training.executing import execute
from training.models import Run


@shared_task
def train() -> None:
    """Carry out the queued run, if there is one. The message names no run, so a second copy does no harm."""
    supervising.answer_call()
    run = Run.objects.filter(state=Run.State.QUEUED).first()
    if run and runs.claim(run):
        execute(run)
        supervising.answer_call()


@shared_task
def supervise_runs() -> None:
    supervising.fail_dead_runs()
    supervising.start_due_run()
    supervising.call_trainer()
