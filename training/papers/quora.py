"""Quora Question Pairs: the official TSV, whole or already split."""

import csv
import io
import random
import zlib
from pathlib import Path

from training.papers.data import DataSet, EvaluationError, Pair, Question, find_file, open_file, require_file

COLUMNS = ("qid1", "qid2", "question1", "question2", "is_duplicate")


def read_quora(folder: Path) -> DataSet:
    whole = find_file(folder, "quora_duplicate_questions.tsv")
    if whole and not find_file(folder, "train.tsv"):
        return DataSet("quora", _split(_read(whole)))
    return DataSet("quora", {part: _read(require_file(folder, f"{part}.tsv")) for part in ("train", "dev", "test")})


def _split(pairs: list[Pair]) -> dict[str, list[Pair]]:
    """Quora published no split. The hybrid paper tests on a tenth."""
    random.Random(0).shuffle(pairs)
    test, dev = len(pairs) // 10, len(pairs) // 25
    return {"train": pairs[test + dev :], "dev": pairs[test : test + dev], "test": pairs[:test]}


def _read(path: Path) -> list[Pair]:
    try:
        with open_file(path) as file:
            rows = csv.DictReader(io.StringIO(file.read().decode("utf-8-sig"), newline=""), delimiter="\t")
        if missing := [column for column in COLUMNS if column not in (rows.fieldnames or ())]:
            raise EvaluationError(f"{path} lacks these columns: {', '.join(missing)}.")
        return [_pair(row, f"{path}, line {rows.line_num}") for row in rows]
    except (csv.Error, UnicodeDecodeError, OSError, EOFError, zlib.error) as error:
        raise EvaluationError(f"{path} cannot be read as tab-separated text: {error}") from error


def _pair(row: dict[str, str], place: str) -> Pair:
    if any(row[column] is None for column in COLUMNS) or row["is_duplicate"] not in ("0", "1"):
        raise EvaluationError(f"{place}: expected two questions and an is_duplicate of 0 or 1.")
    question, candidate = Question(row["question1"]), Question(row["question2"])
    return Pair(row["qid1"], row["qid2"], question, candidate, row["is_duplicate"] == "1")
