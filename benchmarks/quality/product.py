"""Asks real sites, over HTTP and with default settings."""

from typing import Any

from benchmarks import data
from benchmarks.http import Client
from benchmarks.quality.scoring import Ranking, ranking_of
from benchmarks.sites import Site
from benchmarks.work import Work


def imported(work: Work, forum: str) -> Site:
    return work.site(forum, lambda site: site.load(data.forum(work.data, forum)))


def ask(site: Site, drafts: list[dict[str, str]]) -> list[Ranking]:
    with site.serving(processes=1) as server:
        client = Client(server.port)
        return [ranking_of(client.suggest(draft)["results"]) for draft in drafts]


def retrain(site: Site, *options: str) -> dict[str, Any]:
    """The new version serves only if it passes the gate."""
    site.command("retrain", "--device=cpu", *options)
    return site.call("actions.newest_version")


def titles(queries: list[data.Record]) -> list[dict[str, str]]:
    return [data.draft(query, with_body=False) for query in queries]


def duplicates_among(queries: list[data.Record]) -> list[data.Record]:
    return [query for query in queries if data.originals_of(query)]
