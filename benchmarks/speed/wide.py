"""Every page, API route and command, on a small forum and a large one, on both databases."""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import data, http, report
from benchmarks.sites import WEB_THREADS, Site
from benchmarks.speed import preparing, requests
from benchmarks.work import Tables, Work

DATABASES = ("SQLite", "PostgreSQL")
MORE_QUESTIONS = 100
_SLOW_SECONDS = 2
_TITLES = 300
_LEFT_OUT = {
    "/manage/imports/sample/": "works only on a forum with no questions",
    "retrain": "takes minutes, so the `retraining` part times it, at both sizes",
    "evaluate": "reads the papers' data sets, never the forum",
}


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
        commands = _time_commands(work, site, titles)
        if database == "SQLite":
            commands["first import, encoding aside, ms a question"] = 1000 * original.notes["import seconds"] / size
        furnished = site.call("furnishing.furnish")
        with site.serving() as server:
            server.wait_until_idle()
            commands |= _starting_costs(server)
            reads = _time_reads(server.port, furnished, titles)
        periodic = site.call("furnishing.periodic_jobs", requests.REPEATS)
        commands |= {f"{job}, with nothing to do, ms": 1000 * seconds for job, seconds in periodic.items()}
        with _web_server_alone(site) as server:
            popular, unread = furnished["ids"]["questions"], titles[-2 * _TITLES : -_TITLES]
            writes = site.call("writing.time_writes", server.port, popular, unread, requests.REPEATS)

    seconds = reads["seconds"] | writes["seconds"]
    missed = [route for route in furnished["routes"] if route not in reads["routes"] + writes["routes"]]
    failures = {label: why for label, why in (reads["failures"] | writes["failures"]).items() if label not in seconds}
    return {
        "commands": commands,
        "requests": {label: 1000 * statistics.median(each[1:] or each) for label, each in seconds.items()},
        "not timed": failures | dict.fromkeys(missed, "missing from the table of writes") | _LEFT_OUT,
    }


def _time_commands(work: Work, site: Site, titles: list[str]) -> dict[str, float]:
    more = [{"id": row + 1, "title": title} for row, title in enumerate(titles[-MORE_QUESTIONS:])]
    more_file = data.write_records(site.folder / "more.jsonl", more)
    commands: dict[str, list[str | Path]] = {
        "export_forum": ["export_forum", site.folder / "export.jsonl"],
        "manage.py --help": ["--help"],
        "migrate, with nothing to do": ["migrate"],
        "createsuperuser": ["createsuperuser", "--no-input", "--username=founder", "--email=founder@example.com"],
        f"import_forum of {MORE_QUESTIONS} more questions": ["import_forum", more_file],
    }
    seconds = {f"{label}, s": site.command(*arguments) for label, arguments in commands.items()}
    return seconds | {"sweep, ms a question": 1000 * site.call("furnishing.sweep", work.options.seconds / 3)}


def _starting_costs(server: http.Server) -> dict[str, float]:
    """`worker` and `scheduler` never end, so they are charged for what they have used once `serve` is idle."""
    costs = {"serve, from start to ready, s": server.seconds_to_ready}
    for child in server.process.children():
        if "cqa_site" in (words := child.cmdline()):
            command = " ".join(words[words.index("cqa_site") + 1 :])
            costs[f"{command}, from start to idle, CPU s"] = http.cpu_seconds([child])
    return costs


@contextmanager
def _web_server_alone(site: Site) -> Iterator[http.Server]:
    """With no worker, the jobs that a write queues are never done, so they cannot slow or upset the next write."""
    port = http.free_port()
    listening = f"socket.create_server(('127.0.0.1', {port})).detach()"
    script = f"import socket; from cqa_site.web import WebServer; WebServer({listening}, 1, {WEB_THREADS}).run()"
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "cqa_site.settings", "OMP_NUM_THREADS": "1"}
    with http.running([sys.executable, "-c", script], port, environment, site.folder / "log") as server:
        server.wait_until_idle()
        yield server


def _time_reads(port: int, site: dict[str, Any], titles: list[str]) -> dict[str, Any]:
    admin = http.Client(port, {"Cookie": site["cookie"]})
    timings, failures, routes = {}, {}, []

    def run(client: http.Client, timed: requests.Timed) -> bytes:
        seconds: list[float] = []
        for path in timed.paths:
            started = time.perf_counter()
            status, content = client.request("GET", path)
            seconds.append(time.perf_counter() - started)
            if status >= 400 or sum(seconds) > _SLOW_SECONDS:
                break
        if status == 405:
            return b""
        routes.append(timed.route)
        if status >= 400:
            failures[timed.label] = f"status {status}"
            return b""
        timings[f"{timed.label}, a redirect" if status >= 300 else timed.label] = seconds
        return content

    for timed in requests.reads(site, titles):
        if b"after=" in run(admin, timed):
            run(admin, requests.last_page(timed))
        if timed.label in ("GET /", "GET /questions/<int:pk>/"):
            run(http.Client(port), timed._replace(label=f"{timed.label}, logged out"))
    return {"seconds": timings, "failures": failures, "routes": routes}
