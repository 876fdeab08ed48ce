"""Intervals and tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Row = dict[str, Any]

RESAMPLES = 2000


def interval(resampled: Sequence[float] | np.ndarray, digits: int = 1) -> str:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"({low:.{digits}f} to {high:.{digits}f})"


def mean_with_interval(values: Sequence[float] | np.ndarray) -> str:
    """In percent, with a 95% bootstrap interval. Given each case's difference, it is a paired interval."""
    if not len(values):
        return ""
    percent = 100 * np.asarray(values, dtype=float)
    resampled = np.random.default_rng(0).choice(percent, (RESAMPLES, len(percent))).mean(axis=1)
    return f"{percent.mean():.1f} {interval(resampled)}"


def table(rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([_cell(row.get(column)) for column in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) < 10 else f"{value:,.1f}"
    return "" if value is None else str(value)
