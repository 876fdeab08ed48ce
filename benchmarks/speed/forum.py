"""The forum and the drafts that speed is measured with: real Quora questions, with made-up dates, tags and answers."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from benchmarks import data

LINKS = 2000
LATER_LINKS = 100
_BODY_QUESTIONS = 8
_CATEGORIES = ("what", "how", "why", "which", "is", "can")
_FIRST_DAY, _SPAN = datetime(2020, 1, 1, tzinfo=UTC), timedelta(days=5 * 365)

Draft = dict[str, str]


@dataclass(frozen=True)
class Forum:
    records: list[data.Record]
    later_links: list[tuple[str, str]]  # Duplicates that are in the forum, but not yet marked.
    titles: list[Draft]  # Distinct, and none of them in the forum.
    with_bodies: list[Draft]


@cache
def quora_forum(folder: Path, size: int) -> Forum:
    pairs = [pair for pair in data.quora_pairs(folder) if pair["question1"].strip() and pair["question2"].strip()]
    sides = [tuple(" ".join(pair[side].split())[:300].strip() for side in ("question1", "question2")) for pair in pairs]
    distinct = list(dict.fromkeys(title for both in sides for title in both))
    titles, unused = distinct[:size], distinct[size:]
    random.Random(0).shuffle(titles)
    rows = {title: row for row, title in enumerate(titles)}

    originals = {}
    for pair, both in zip(pairs, sides, strict=True):
        if pair["is_duplicate"] == "1" and all(title in rows for title in both) and both[0] != both[1]:
            older, newer = sorted(rows[title] for title in both)
            originals[str(newer)] = str(older)
    links = list(originals.items())
    marked = dict(links[: min(LINKS, len(links) // 2)])
    records = [_record(row, titles, marked.get(str(row))) for row in range(len(titles))]

    drafts = [{"title": title} for title in unused]
    return Forum(records, links[len(marked) :][:LATER_LINKS], drafts, _with_bodies(unused))


def _with_bodies(titles: list[str]) -> list[Draft]:
    """A body is made of questions that share the title's longest word, so that the draft still has a subject."""
    ordered = sorted(titles, key=lambda title: max(title.lower().split(), key=len))
    groups = [ordered[start : start + _BODY_QUESTIONS + 1] for start in range(0, len(ordered), 3)]
    random.Random(0).shuffle(groups)
    return [{"title": title, "body": " ".join(rest[:4]) + "\n\n" + " ".join(rest[4:])} for title, *rest in groups]


def _record(row: int, titles: list[str], original: str | None) -> data.Record:
    words = titles[row].lower().split()
    return {
        "id": str(row),
        "title": titles[row],
        "created": (_FIRST_DAY + _SPAN * row / len(titles)).isoformat(),
        "score": len(titles[row]) % 17,
        "category": words[0] if words[0] in _CATEGORIES else "other",
        "tags": [max(words, key=len)[:3].strip("<>|,;") or "none"],
        "answers": [{"id": f"a{row}", "body": " ".join(titles[row + 1 : row + 4]) or "None."}] if row % 3 == 0 else [],
        "duplicate_of": original,
    }
