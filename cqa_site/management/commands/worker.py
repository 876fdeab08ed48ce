import socket
from typing import Any

from django.core.management import BaseCommand, CommandParser

from cqa_site.celery import app
from cqa_site.supervisor import end_with_supervisor

# Threads share one loaded model, and unlike forked children they can start a process that uses CUDA.
# The general worker has enough of them that long imports and sweeps leave room for new questions.
THREADS = {"default": 8, "training": 2}


class Command(BaseCommand):
    help = "Run a Celery worker. `serve` does this itself unless REDIS_URL is set."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", nargs="?", choices=THREADS, default="default")

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        end_with_supervisor()
        app.start(
            [
                "--quiet",
                "--skip-checks",
                "worker",
                f"--queues={queue}",
                f"--hostname={queue}@{socket.gethostname()}",
                "--pool=threads",
                f"--concurrency={THREADS[queue]}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )
