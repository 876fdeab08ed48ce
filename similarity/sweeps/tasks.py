from celery import shared_task
from django.utils import timezone

from questions.models.review import Sweep
from questions.waking import wake
from similarity.serving import ModelUnavailable
from similarity.sweeps import sweeping


@shared_task
def advance_sweep(sweep_id: int, step: int) -> None:
    """Each slice asks for the next at the back of the queue, behind whatever has arrived meanwhile."""
    current = Sweep.objects.filter(pk=sweep_id, step=step, state__in=sweeping.WORKING)
    if (sweep := current.first()) is None:
        return
    try:
        if sweeping.advance(sweep):
            wake(advance_sweep, sweep.pk, sweep.step)
    except Exception as error:
        # The admin's page shows the cause, and `resume_sweeps` tries the slice again.
        current.update(error=str(error) or type(error).__name__)
        if not isinstance(error, ModelUnavailable):
            raise


@shared_task
def resume_sweeps() -> None:
    stalled = Sweep.objects.filter(state__in=sweeping.WORKING, advanced__lt=timezone.now() - sweeping.STALLED_AFTER)
    for sweep in stalled:
        wake(advance_sweep, sweep.pk, sweep.step)
