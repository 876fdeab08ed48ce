"""What keeps runs moving: noticing dead ones, calling the training worker, and starting those that are due."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _

from questions.errors import Refused, Stale
from questions.models import Decision, User
from training import runs
from training.models import RollCall, Run, Schedule

# Heartbeats and roll calls use the database's clock, which a worker on another machine shares.
HEARTBEAT_MISSED_AFTER = timedelta(seconds=30)
LAST_CHANCE = timedelta(seconds=15)
CALL_AGAIN_AFTER = timedelta(seconds=25)
ANSWER_COUNTS_FOR = timedelta(seconds=60)


def fail_dead_runs() -> None:
    """Takes two looks, since after a database outage a living worker's heartbeat is overdue too."""
    running = Run.objects.running()
    silent = running.filter(missed_since__lt=Now() - LAST_CHANCE)
    for run in silent.only("worker"):
        cause = _("Its worker (%(worker)s) stopped, or lost the database.") % {"worker": run.worker}
        silent.filter(pk=run.pk).update(state=Run.State.FAILED, message=cause, ended=Now(), seconds_left=None)
    running.filter(missed_since=None, heartbeat__lt=Now() - HEARTBEAT_MISSED_AFTER).update(missed_since=Now())


def call_trainer() -> None:
    """Shows whether a worker listens, and replaces a queued run's message if that was lost."""
    if Run.objects.running().exists():
        return
    RollCall.objects.get_or_create(pk=1)
    if RollCall.objects.filter(Q(called=None) | Q(called__lt=Now() - CALL_AGAIN_AFTER)).update(called=Now()):
        runs.wake_trainer()


def answer_call() -> None:
    RollCall.objects.get_or_create(pk=1)
    RollCall.objects.update(answered=Now())


def worker_is_listening() -> bool:
    """A worker that is busy with a run cannot answer calls, so its heartbeat speaks for it."""
    recently = Now() - ANSWER_COUNTS_FOR
    return (
        RollCall.objects.filter(answered__gt=recently).exists()
        or Run.objects.running().filter(heartbeat__gt=recently).exists()
    )


def current_schedule() -> Schedule:
    return Schedule.objects.first() or Schedule(pk=1)


def set_schedule(admin: User, schedule: Schedule) -> None:
    runs.require_admin(admin)
    if 0 in (schedule.every_days, schedule.after_decisions):
        raise Refused(_("Leave a number empty to turn it off; it cannot be 0."))
    schedule.pk = 1
    schedule.save()


def new_decisions(*, at_most: int) -> int:
    """Since the last run of any kind, so that one that fails is not tried again every few seconds."""
    last = Run.objects.values_list("last_decision", flat=True).first() or 0
    return Decision.objects.labelled_pairs().filter(pk__gt=last)[:at_most].count()


def next_scheduled(schedule: Schedule) -> datetime | None:
    if not schedule.every_days:
        return None
    last = Run.objects.values_list("created", flat=True).first()
    return last + timedelta(days=schedule.every_days) if last else timezone.now()


def start_due_run() -> None:
    schedule = current_schedule()
    if Run.objects.active().exists():
        return
    if (enough := schedule.after_decisions) and new_decisions(at_most=enough) == enough:
        trigger = Run.Trigger.DECISIONS
    elif (due := next_scheduled(schedule)) and due <= timezone.now():
        trigger = Run.Trigger.SCHEDULE
    else:
        return

    options = {"device": schedule.device, "fine_tune": schedule.fine_tune}
    last = Run.objects.brief().filter(state=Run.State.FINISHED).first()
    if last and last.fingerprint == runs.forum_now()["fingerprint"]:
        message = _("Nothing has changed since run %(number)d.") % {"number": last.pk}
        runs.create(trigger=trigger, state=Run.State.SKIPPED, ended=timezone.now(), message=message, **options)
        return
    # An admin may have pressed Retrain just now, which does as well.
    with suppress(Stale):
        runs.create(trigger=trigger, wait_for_approval=schedule.wait_for_approval, **options)
        runs.wake_trainer()
