"""Trains a system once for each seed, and measures it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import torch

from training.papers.data import DataSet
from training.papers.hybrid import PARTS, fit_hybrid
from training.papers.metrics import Measures, Tally, best_threshold, intervals, tally
from training.papers.paper_models import fit_blstm, fit_paper_hybrid
from training.papers.siamese import fit_cnn, fit_jaccard, fit_siamese
from training.papers.study import Study

SYSTEMS = {
    "hybrid": fit_hybrid,
    "hybrid-paper": fit_paper_hybrid,
    "blstm": fit_blstm,
    "siamese": fit_siamese,
    "cnn": fit_cnn,
    "jaccard": fit_jaccard,
}


@dataclass(frozen=True)
class Run:
    seed: int
    epoch: int | None
    threshold: float
    scores: dict[str, np.ndarray]  # by part


@dataclass(frozen=True)
class Result:
    """Of one part, over all seeds."""

    mean: Measures
    spread: Measures  # the standard deviation between seeds; empty for a single one
    interval: dict[str, tuple[float, float]]


def run_system(study: Study, system: str, seed: int, parts: Sequence[str]) -> Run:
    """Dev alone picks the epoch and the threshold, and is always scored."""
    data = study.data
    torch.manual_seed(seed)
    fitted = SYSTEMS[system](study, seed)
    scores = {part: fitted.score(data.parts[part]).astype(float) for part in {"dev", *parts}}
    return Run(seed, fitted.epoch, best_threshold(data.labels[data.dev], scores["dev"]), scores)


def measure(data: DataSet, runs: Sequence[Run], part: str) -> Result:
    tallies = [_tally(data, run, part) for run in runs]
    by_seed = [each.measures() for each in tallies]
    values = {name: [measures[name] for measures in by_seed] for name in by_seed[0]}
    return Result(
        mean={name: float(np.mean(each)) for name, each in values.items()},
        spread={name: float(np.std(each, ddof=1)) for name, each in values.items() if len(each) > 1},
        interval=intervals(tallies),
    )


def _tally(data: DataSet, run: Run, part: str) -> Tally:
    rows, scores = data.parts[part], run.scores[part]
    return tally(data.labels[rows], scores, scores >= run.threshold, data.question_ids[rows] if data.ranked else None)


def ablate(study: Study, seeds: Sequence[int]) -> dict[str, Result]:
    """The hybrid on dev: whole, then trained again without each of its parts."""
    results = {}
    for part in ("nothing", *parts_with_evidence(study)):
        reduced = copy(study)  # Shares the lexicon and the tokens.
        reduced.settings = replace(study.settings, without=study.settings.without | {part})
        results[part] = measure(study.data, [run_system(reduced, "hybrid", seed, ()) for seed in seeds], "dev")
    return results


def parts_with_evidence(study: Study) -> list[str]:
    data = study.data
    present = {"category": bool(data.categories), "answers": any(question.answers for question in data.questions)}
    return [part for part in PARTS if present.get(part, True) and part not in study.settings.without]
