"""The forum and the drafts that speed is measured with: real Quora questions, with made-up dates, tags and answers."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from benchmarks import data

LINKS = 2000
LATER_LINKS = 100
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

    with_bodies = [
        {"title": record["title"], "body": record["body_html"]}
        for name in data.COLD_FORUMS
        for record in data.forum(folder, name)
    ]
    random.Random(0).shuffle(with_bodies)
    return Forum(records, links[len(marked) :][:LATER_LINKS], [{"title": title} for title in unused], with_bodies)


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
