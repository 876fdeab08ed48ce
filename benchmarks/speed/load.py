"""Sends drafts to a server and times the answers. A server never gets the same draft twice."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks import report
from benchmarks.http import Client, Server, cpu_seconds
from benchmarks.speed.forum import Draft, Forum

CLIENTS = 16


class Answer(NamedTuple):
    sent: float
    milliseconds: float
    has_results: bool


def send(port: int, drafts: Iterator[Draft], finished: Callable[[], bool]) -> list[Answer]:
    """One after another, until `finished` or out of drafts."""
    client, answers = Client(port), []
    while not finished() and (draft := next(drafts, None)):
        sent, started = time.time(), time.perf_counter()
        results = client.suggest(draft)["results"]
        answers.append(Answer(sent, 1000 * (time.perf_counter() - started), bool(results)))
    return answers


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def requests_a_second(port: int, drafts: Iterator[Draft], seconds: float) -> float:
    started, finished = time.monotonic(), after(seconds)
    with ThreadPoolExecutor(CLIENTS) as pool:
        answered = sum(pool.map(lambda _: len(send(port, drafts, finished)), range(CLIENTS)))
    return answered / (time.monotonic() - started)


def percentiles(milliseconds: list[float]) -> report.Row:
    p50, p95 = np.percentile(milliseconds, [50, 95]).tolist()
    return {"p50 ms": p50, "p95 ms": p95, "timed": len(milliseconds)}


def measure(server: Server, forum: Forum, seconds: float) -> dict[str, report.Row]:
    """Latency from one client, throughput from 16, and memory after both. Every system gets the same drafts."""
    for drafts in (forum.titles, forum.with_bodies):
        requests_a_second(server.port, reversed(drafts[-len(drafts) // 10 :]), seconds / 3)  # Warms every thread.
    rows, web = {}, server.web_processes()
    for form, drafts in {"title": forum.titles, "title + body": forum.with_bodies}.items():
        alone, together = drafts[: len(drafts) * 3 // 10], drafts[len(drafts) * 3 // 10 : len(drafts) * 9 // 10]
        used = cpu_seconds(web)
        answers = send(server.port, iter(alone), after(seconds))
        rows[form] = percentiles([answer.milliseconds for answer in answers]) | {
            "web CPU ms": 1000 * (cpu_seconds(web) - used) / len(answers),
            "requests/s": requests_a_second(server.port, iter(together), seconds),
            "% with results": 100 * sum(answer.has_results for answer in answers) / len(answers),
        }
    return rows | {"memory": memory(server)}


def memory(server: Server) -> report.Row:
    """In MB, of the largest web process. Pages of the index that it has copied are not shared."""
    process = max(server.web_processes(), key=lambda process: process.memory_info().rss)
    index = [area for area in process.memory_maps() if "/indexes/" in area.path]
    usage = process.memory_full_info()
    sizes = {
        "resident MB": usage.rss,
        "proportional MB": usage.pss,
        "resident without the mapped index MB": usage.rss - sum(area.rss - area.anonymous for area in index),
        "index mapped MB": sum(area.rss - area.anonymous for area in index),
        "index copied MB": sum(area.anonymous for area in index),
    }
    return {name: round(size / 2**20) for name, size in sizes.items()}
