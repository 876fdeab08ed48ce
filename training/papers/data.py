"""The form that both data sets take once read: questions, and labelled pairs of them."""

import gzip
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

import numpy as np


class EvaluationError(Exception):
    """Data or options that cannot be evaluated; the message says why."""


@dataclass(frozen=True)
class Question:
    title: str
    body: str = ""
    answers: tuple[str, ...] = ()
    category: str = ""

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}".strip()


class Pair(NamedTuple):
    question_id: str
    candidate_id: str
    question: Question
    candidate: Question
    relevant: bool
    search_rank: int = 0


class DataSet:
    """All parts in one table. A `rows` array, here and elsewhere, selects pairs from it."""

    def __init__(self, name: str, parts: Mapping[str, Iterable[Pair]], *, ranked: bool = False) -> None:
        self.name = name
        self.ranked = ranked  # whether each question comes with a list of candidates to put in order
        self.pairs: list[Pair] = []
        self.parts: dict[str, np.ndarray] = {}
        for part, pairs in parts.items():
            start = len(self.pairs)
            self.pairs += pairs
            self.parts[part] = np.arange(start, len(self.pairs))
            if start == len(self.pairs):
                raise EvaluationError(f"The {part} part holds no pairs.")
        numbers: dict[Question, int] = {}
        # For each pair, the places of its question and its candidate in `questions`.
        self.ends = np.array(
            [[numbers.setdefault(end, len(numbers)) for end in (pair.question, pair.candidate)] for pair in self.pairs]
        )
        self.questions = list(numbers)
        self.categories = sorted({question.category for question in self.questions} - {""})
        self.labels = np.array([pair.relevant for pair in self.pairs])
        self.question_ids = np.array([pair.question_id for pair in self.pairs])
        self.train, self.dev = self.parts["train"], self.parts["dev"]
        self.tests = [part for part in self.parts if part not in ("train", "dev")]
        self.training_questions = [self.questions[number] for number in np.unique(self.ends[self.train])]


def find_file(folder: Path, *patterns: str) -> Path | None:
    """The first file in or below the folder that matches a pattern, gzipped or not."""
    found = (path for pattern in patterns for ending in ("", ".gz") for path in sorted(folder.rglob(pattern + ending)))
    return next(found, None)


def require_file(folder: Path, *patterns: str) -> Path:
    if path := find_file(folder, *patterns):
        return path
    raise EvaluationError(f"{folder} has no file named {' or '.join(patterns)}, gzipped or not.")


def open_file(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")
