"""Scores a run in SemEval's official format: `python -m training.papers.scoring GOLD RUN`."""

import sys
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from training.papers.data import EvaluationError
from training.papers.metrics import HEADINGS, Measures, tally


def score_run(gold: Path, run: Path) -> Measures:
    (pairs, _, labels), (their_pairs, scores, verdicts) = _read(gold), _read(run)
    if not np.array_equal(pairs, their_pairs):
        raise EvaluationError(f"{run} must list the same pairs as {gold}, in the same order.")
    return tally(labels, scores, verdicts, pairs[:, 0]).measures()


def _read(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    try:
        lines = np.array([line.split() for line in path.read_text(encoding="utf-8").splitlines() if line.strip()])
        if lines.shape[1:] != (5,) or not np.isin(lines[:, 4], ["true", "false"]).all():
            raise ValueError("other columns were found")
        return lines[:, :2], lines[:, 3].astype(float), lines[:, 4] == "true"
    except ValueError as error:
        raise EvaluationError(f"{path} must have lines of `question candidate rank score true|false`.") from error


if __name__ == "__main__":
    parser = ArgumentParser(description="Print the official scorer's figures for a run.")
    parser.add_argument("gold", type=Path)
    parser.add_argument("run", type=Path)
    try:
        measures = score_run(**vars(parser.parse_args()))
    except (EvaluationError, OSError) as error:
        sys.exit(str(error))
    print("  ".join(f"{HEADINGS[name]} {value:.2f}" for name, value in measures.items()))
