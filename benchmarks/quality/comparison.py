"""The product beside the baselines, on the forums' queries."""

import random
from functools import partial
from typing import Any

from benchmarks import data, report
from benchmarks.quality import product, scoring
from benchmarks.quality.baselines import BASELINES
from benchmarks.work import Tables, Work

UNRELATED_TITLES = 500


def travel(work: Work) -> Tables:
    forum, queries = data.forum(work.data, "travel"), data.queries(work.data, "travel")
    drafts = product.titles(queries)

    def retrained() -> dict[str, Any]:
        with work.scratch_site(product.imported(work, "travel")) as site:
            return product.retrain(site) | {"rankings": product.ask(site, drafts)}

    rankings = {
        name: work.result(f"travel-{name}", partial(rank, work, forum, drafts)) for name, rank in BASELINES.items()
    }
    rankings["starter"] = work.result("travel-starter", lambda: product.ask(product.imported(work, "travel"), drafts))
    run = work.result("travel-retrained", retrained)
    rankings[f"after `retrain` (gate: {run['verdict']})"] = run["rankings"]

    outcomes = {name: scoring.judge(forum, queries, ranked) for name, ranked in rankings.items()}
    new = scoring.with_new_originals(forum, queries)
    return {
        f"travel: {len(new)} duplicates among {len(queries)} queries": [
            {"system": name} | scoring.hit_rates(own) | {"queue@100": scoring.queue_precision(own)}
            for name, own in outcomes.items()
        ],
        f"travel: the {new.sum()} duplicates whose original had no earlier duplicate": [
            {"system": name}
            | scoring.hit_rates(own, new)
            | scoring.gains(own, outcomes["starter"], "over starter", new)
            for name, own in outcomes.items()
        ],
    }


def cold(work: Work) -> Tables:
    outcomes: dict[tuple[str, str], dict[str, scoring.Outcomes]] = {}
    for name in data.COLD_FORUMS:
        forum, queries = data.forum(work.data, name), data.queries(work.data, name)
        drafts = product.titles(queries) + [data.draft(query, with_body=True) for query in queries]
        systems = {system: partial(rank, work, forum, drafts) for system, rank in BASELINES.items()}
        systems["starter"] = partial(product.ask, product.imported(work, name), drafts)
        for system, rank_all in systems.items():
            rankings = work.result(f"cold-{name}-{system}", rank_all)
            for form, half in {"title": rankings[: len(queries)], "title + body": rankings[len(queries) :]}.items():
                outcomes.setdefault((form, system), {})[name] = scoring.judge(forum, queries, half)
    return {
        "cold: four forums on their first day, pooled, then hit@5 on each": [
            {"draft": form, "system": system}
            | scoring.hit_rates(scoring.pooled(list(by_forum.values())))
            | {name: 100 * own.hits(5).mean() for name, own in by_forum.items()}
            for (form, system), by_forum in sorted(outcomes.items(), key=lambda item: item[0][0])
        ]
    }


def unrelated(work: Work) -> Tables:
    cooking, robotics = data.forum(work.data, "cooking"), data.forum(work.data, "robotics")
    drafts = product.titles(random.Random(0).sample(cooking, min(UNRELATED_TITLES, len(cooking))))
    rankings = {
        "Discourse": work.result("unrelated-Discourse", partial(BASELINES["Discourse"], work, robotics, drafts)),
        "starter": work.result("unrelated-starter", lambda: product.ask(product.imported(work, "robotics"), drafts)),
    }
    return {
        f"{len(drafts)} cooking titles typed into robotics": [
            {"system": name, "no suggestion": report.mean_with_interval([not ranking for ranking in ranked])}
            for name, ranked in rankings.items()
        ]
    }
