import threading

from celery import shared_task

from questions.waking import wake
from similarity import indexing, scanning
from similarity.versions import live_version

_one_at_a_time = threading.Lock()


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
