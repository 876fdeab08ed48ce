"""Grows a forum in the order that it was written, and asks each duplicate just before it is posted."""

from pathlib import Path
from typing import Any

from django.test import Client

from benchmarks import data
from benchmarks.inside.actions import import_file


def ask_in_order(path: str, already_imported: int) -> list[list[dict[str, Any]]]:
    """For each duplicate after the first questions of the file: the results for its title, and with its body."""
    records, answers = data.read_records(Path(path)), []
    client = Client(headers={"host": "127.0.0.1"})
    for row in data.replayable(records):
        if row >= already_imported:
            import_file(str(data.write_records(Path(path).with_name("so-far.jsonl"), data.as_it_stood(records, row))))
            for draft in (data.draft(records[row], with_body=False), data.draft(records[row], with_body=True)):
                answers.append(client.post("/api/v1/suggestions/", draft, "application/json").json()["results"])
    return answers
