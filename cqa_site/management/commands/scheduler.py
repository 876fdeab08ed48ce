from typing import Any

from django.core.management import BaseCommand

from cqa_site.celery import app
from cqa_site.supervisor import end_with_supervisor


class Command(BaseCommand):
    help = "Send the periodic tasks. `serve` does this itself unless REDIS_URL is set."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        end_with_supervisor()
        # Every period is short, so the schedule needs no file that a crash could corrupt.
        app.start(["--quiet", "--skip-checks", "beat", "--scheduler=celery.beat:Scheduler"])
