"""Results as tables for people, and as JSON for scripts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from training.papers.data import DataSet
from training.papers.evaluation import Result, Run
from training.papers.metrics import HEADINGS, Measures
from training.papers.published import published_rows

_SWAPPED = "The hybrid paper's P and R are as printed; they fit its accuracy only when swapped."

Cells = dict[str, str]


def results_table(data: DataSet, system: str, runs: Sequence[Run], results: Mapping[str, Result]) -> str:
    lines = [f"{system} on {data.name}, {len(data.train):,} training pairs"]
    for run in runs:
        epoch = "" if run.epoch is None else f"epoch {run.epoch}, "
        lines.append(f"Seed {run.seed}, chosen on dev: {epoch}threshold {run.threshold:.3f}")
    for part, result in results.items():
        rows = {system: _cells(result.mean)}
        if result.spread:
            rows["  spread of seeds"] = _cells(result.spread, "±{:.2f}")
        rows["  95% interval"] = {name: f"{low:.1f}-{high:.1f}" for name, (low, high) in result.interval.items()}
        rows |= {label: _cells(figures) for label, figures in published_rows(part, system).items()}
        lines += ["", _table(f"{part}, {len(data.parts[part]):,} pairs", rows)]
    return "\n".join(lines + (["", _SWAPPED] if any("paper's" in line for line in lines) else []))


def ablation_table(results: Mapping[str, Result]) -> str:
    whole = results["nothing"].mean
    changes = {
        f"without {part}": _cells({name: result.mean[name] - whole[name] for name in whole}, "{:+.2f}")
        for part, result in results.items()
        if part != "nothing"
    }
    return _table("dev", {"hybrid": _cells(whole)} | changes)


def results_json(data: DataSet, system: str, runs: Sequence[Run], results: Mapping[str, Result]) -> dict[str, Any]:
    """The top-level figures are the first part's. Those of ranking are null where nothing is ranked."""
    part, first = next(iter(results.items()))
    return {name: first.mean.get(name) for name in HEADINGS} | {
        "data_set": data.name,
        "model": system,
        "part": part,
        "training_pairs": len(data.train),
        "runs": [{"seed": run.seed, "epoch": run.epoch, "threshold": run.threshold} for run in runs],
        "parts": {
            part: asdict(result) | {"published": published_rows(part, system)} for part, result in results.items()
        },
    }


def ablation_json(results: Mapping[str, Result]) -> dict[str, Any]:
    return {"part": "dev", "without": {part: asdict(result) for part, result in results.items()}}


def _cells(measures: Measures, form: str = "{:.2f}") -> Cells:
    return {name: form.format(value) for name, value in measures.items()}


def _table(corner: str, rows: Mapping[str, Cells]) -> str:
    names = list(next(iter(rows.values())))
    return "\n".join(
        f"{label:<24}{''.join(cells.get(name, '').rjust(12) for name in names)}".rstrip()
        for label, cells in {corner: HEADINGS, **rows}.items()
    )
