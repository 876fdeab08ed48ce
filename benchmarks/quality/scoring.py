"""hit@k and queue@100, computed one way for the product and for every baseline."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks import data, report

# A query's suggestions, best first: each a question's id and its score.
Ranking = Sequence[tuple[str, float]]

QUEUE_LENGTH = 100


class Outcomes(NamedTuple):
    """One entry for each query."""

    is_duplicate: np.ndarray
    rank: np.ndarray  # Of the first true original, from 1; infinite if none was suggested.
    first_score: np.ndarray

    def hits(self, k: int) -> np.ndarray:
        return (self.rank[self.is_duplicate] <= k).astype(int)


def ranking_of(results: list[dict[str, Any]]) -> Ranking:
    return [(result["source_id"], result["score"]) for result in results]


def judge(forum: list[data.Record], queries: list[data.Record], rankings: Sequence[Ranking]) -> Outcomes:
    """A suggested duplicate counts as its original."""
    ends = data.main_originals(forum)
    ranks = []
    for query, ranking in zip(queries, rankings, strict=True):
        wanted = {ends.get(id_, id_) for id_ in data.originals_of(query)}
        ranks.append(next((rank for rank, (id_, _) in enumerate(ranking, 1) if ends[id_] in wanted), np.inf))
    return Outcomes(
        np.array([bool(data.originals_of(query)) for query in queries], bool),
        np.array(ranks, float),
        np.array([ranking[0][1] if ranking else -np.inf for ranking in rankings], float),
    )


def pooled(outcomes: Sequence[Outcomes]) -> Outcomes:
    return Outcomes(*map(np.concatenate, zip(*outcomes, strict=True)))


def hit_rates(outcomes: Outcomes, among: np.ndarray | slice = slice(None)) -> report.Row:
    return {f"hit@{k}": report.mean_with_interval(outcomes.hits(k)[among]) for k in (1, 5)}


def gains(outcomes: Outcomes, over: Outcomes, name: str, among: np.ndarray | slice = slice(None)) -> report.Row:
    return {f"hit@{k} {name}": report.mean_with_interval((outcomes.hits(k) - over.hits(k))[among]) for k in (1, 5)}


def queue_precision(outcomes: Outcomes) -> str:
    """Of the queries with the highest first scores, how many have a true original first."""

    def count(rows: np.ndarray) -> int:
        return int(
            (outcomes.rank[rows[np.argsort(-outcomes.first_score[rows], kind="stable")[:QUEUE_LENGTH]]] == 1).sum()
        )

    size = len(outcomes.rank)
    resampled = [count(rows) for rows in np.random.default_rng(0).integers(size, size=(report.RESAMPLES, size))]
    return f"{count(np.arange(size))} {report.interval(resampled, digits=0)}"


def with_new_originals(forum: list[data.Record], queries: list[data.Record]) -> np.ndarray:
    """For each duplicate query: did none of its originals have a duplicate in the forum?"""
    ends = data.main_originals(forum)
    grouped = {member for id_, end in ends.items() if id_ != end for member in (id_, end)}
    return np.array([grouped.isdisjoint(ids) for query in queries if (ids := data.originals_of(query))], bool)
