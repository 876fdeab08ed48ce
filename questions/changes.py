"""How the forum is written to, and how indexes hear of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import F
from django.dispatch import Signal

from questions.models import ChangeCounter, PendingWork, Question

# Sent after the commit. A receiver only wakes a worker: the work itself is in the database.
work_pending = Signal()

# For a long job, between its writes. SQLite has no queue for its lock: a waiting post looks every 0.1 s,
# so only a longer gap assures its turn.
REST_SECONDS = 0.11


@contextmanager
def forum_write() -> Iterator[None]:
    """A transaction that holds the forum's one write lock; also a decorator, and safe to nest.

    Updating the counter first makes writers take turns on both databases. Checks made inside
    still hold at the commit, and change numbers commit in order, so they are a safe cursor.
    """
    with transaction.atomic():
        if not ChangeCounter.objects.filter(pk=1).update(number=F("number") + 1):
            ChangeCounter.objects.get_or_create(pk=1)
            ChangeCounter.objects.filter(pk=1).update(number=F("number") + 1)
        yield


def latest_change() -> int:
    # Plain SQL, because every suggestion asks, and building the query would cost ten times what running it does.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT MAX(number) FROM {ChangeCounter._meta.db_table}")
        return cursor.fetchone()[0] or 0


def announce_change(question_ids: Iterable[int]) -> None:
    """Call inside `forum_write` when questions' state, category, answers or original changed."""
    Question.objects.filter(pk__in=list(question_ids)).update(change_number=latest_change())


def announce_revision(question_ids: Iterable[int], *, scan: bool = True) -> None:
    """Call inside `forum_write` when questions are new or reworded. `scan` looks for their originals."""
    ids = list(question_ids)
    announce_change(ids)
    number = latest_change()
    PendingWork.objects.bulk_create(
        [PendingWork(question_id=pk, scan=scan, change_number=number) for pk in ids],
        update_conflicts=True,
        unique_fields=["question"],
        update_fields=["change_number", "scan"] if scan else ["change_number"],
    )
    if scan:
        transaction.on_commit(lambda: work_pending.send(Question), robust=True)
