import threading
import time

from celery import shared_task

from questions.changes import REST_SECONDS
from questions.waking import wake
from similarity import indexing, rescoring, scanning
from similarity.versions import live_version

_one_at_a_time = threading.Lock()
_rescoring = threading.Lock()


@shared_task
def process_pending() -> None:
    version = live_version()
    if version is None:
        return
    if indexing.is_stale(version):
        wake(renew_index)
    with _one_at_a_time:
        # Imported questions first, since they may be the originals of those about to be scanned.
        indexing.admit_small_import(version)
        scanning.scan_pending()


@shared_task
def renew_index() -> None:
    indexing.renew_if_stale()


@shared_task
def rescore_queue() -> None:
    # A long queue outlasts many calls from the scheduler, and they must not take up the worker's other threads.
    if not _rescoring.acquire(blocking=False):
        return
    try:
        while rescoring.rescore_slice():
            time.sleep(REST_SECONDS)
    finally:
        _rescoring.release()
