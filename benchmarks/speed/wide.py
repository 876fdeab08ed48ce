"""Every page, API route and command, on a small forum and a large one, on both databases."""

import secrets
import statistics
import time
from functools import partial
from typing import Any

from benchmarks import data, report
from benchmarks.http import Client
from benchmarks.speed import preparing, requests
from benchmarks.work import Tables, Work

DATABASES = ("SQLite", "PostgreSQL")
MORE_QUESTIONS = 100
_SLOW_SECONDS = 2


def everything(work: Work) -> Tables:
    sizes = (work.options.small_size, work.options.size)
    runs = {
        (database, size): work.result(f"wide-{database}-{size}", partial(_measure, work, size, database))
        for database in DATABASES
        for size in sizes
    }

    def side_by_side(kind: str) -> list[report.Row]:
        rows = []
        for label in dict.fromkeys(label for run in runs.values() for label in run[kind]):
            row: report.Row = {"what": f"`{label}`" if "/" in label else label}
            for database in DATABASES:
                small, large = (runs[database, size][kind].get(label) for size in sizes)
                row |= {f"{database} {sizes[0]:,}": small, f"{database} {sizes[1]:,}": large}
                row[f"{database} ratio"] = large / small if small and large else None
            rows.append(row)
        return sorted(rows, key=lambda row: -max(row[f"{database} ratio"] or 0 for database in DATABASES))

    left_out = {label: why for run in runs.values() for label, why in run["not timed"].items()}
    return {
        "Pages and API routes, median ms, the steepest first": side_by_side("requests"),
        "Commands and jobs": side_by_side("commands"),
        "Not timed": [{"what": f"`{label}`", "why": why} for label, why in left_out.items()],
    }


def _measure(work: Work, size: int, database: str) -> dict[str, Any]:
    original, titles = preparing.trained_site(work, size), [draft["title"] for draft in preparing.forum(work).titles]
    with work.scratch_site(original, postgres=database == "PostgreSQL") as site:
        more = [{"id": row + 1, "title": title} for row, title in enumerate(titles[-MORE_QUESTIONS:])]
        export_seconds = site.command("export_forum", site.folder / "export.jsonl")
        commands = {
            "manage.py --help, s": site.command("--help"),
            "export_forum, s": export_seconds,
            f"import_forum of {MORE_QUESTIONS} more questions, s": site.command(
                "import_forum", data.write_records(site.folder / "more.jsonl", more)
            ),
            "sweep, ms a question": 1000 * site.call("furnishing.sweep", work.options.seconds / 3),
        }
        if database == "SQLite":
            commands["first import, encoding aside, ms a question"] = 1000 * original.notes["import seconds"] / size
        furnished = site.call("furnishing.furnish")
        with site.serving() as server:
            server.wait_until_idle()
            commands["serve, from start to ready, s"] = server.seconds_to_ready
            return {"commands": commands} | _time_requests(server.port, furnished, titles)


def _time_requests(port: int, site: dict[str, Any], titles: list[str]) -> dict[str, Any]:
    token = secrets.token_hex(16)
    admin = Client(port, {"Cookie": f"{site['cookie']}; csrftoken={token}", "X-CSRFToken": token})
    milliseconds: dict[str, float] = {}
    failures = {}
    not_timed = dict.fromkeys(site["routes"], "only changes something, or needs a one-time value")

    def run(client: Client, timed: requests.Timed) -> bytes:
        seconds: list[float] = []
        for request in timed.repeats:
            started = time.perf_counter()
            status, content = client.request(*request)
            seconds.append(time.perf_counter() - started)
            if status >= 400:
                if status != 405:
                    failures[timed.label] = f"status {status}"
                    not_timed.pop(timed.route, None)
                return b""
            if sum(seconds) > _SLOW_SECONDS:
                break
        label = f"{timed.label}, a redirect" if status >= 300 and request.method == "GET" else timed.label
        milliseconds[label] = 1000 * statistics.median(seconds[1:] or seconds)
        not_timed.pop(timed.route, None)
        return content

    for timed in requests.reads(site, titles):
        if b"after=" in run(admin, timed):
            run(admin, requests.last_page(timed))
        if timed.label in ("GET /", "GET /questions/<int:pk>/"):
            run(Client(port), timed._replace(label=f"{timed.label}, logged out"))
    for timed in requests.writes(site, titles):
        run(admin, timed)
    return {"requests": milliseconds, "not timed": failures | not_timed}
