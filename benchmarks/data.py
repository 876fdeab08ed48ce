"""Reads the benchmark data. docs/benchmarks.md says where each set comes from."""

import csv
import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Record = dict[str, Any]

COLD_FORUMS = ("cooking", "robotics", "apple-meta", "iota")


def read_records(path: Path) -> list[Record]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def write_records(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def forum(data: Path, name: str) -> list[Record]:
    return read_records(data / "forums" / name / "forum.jsonl.gz")


def queries(data: Path, name: str) -> list[Record]:
    return read_records(data / "forums" / name / "queries.jsonl.gz")


def originals_of(record: Record) -> list[str]:
    """The main one first."""
    linked = record.get("duplicate_of") or []
    return [str(id_) for id_ in (linked if isinstance(linked, list) else [linked])]


def main_originals(records: list[Record]) -> dict[str, str]:
    """Each question's id -> the id at the end of its chain of duplicate links (its own, if it has none)."""
    ids = {record["id"] for record in records}
    links = {record["id"]: found[0] for record in records if (found := [i for i in originals_of(record) if i in ids])}
    ends = {}
    for id_ in ids:
        chain = [id_]
        while chain[-1] in links and links[chain[-1]] not in chain:
            chain.append(links[chain[-1]])
        ends[id_] = chain[-1]
    return ends


def quora_pairs(data: Path) -> list[dict[str, str]]:
    (path,) = (data / "quora").glob("train*")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if ".tsv" in path.name else ","))
