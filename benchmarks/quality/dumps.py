"""Replays whole dumps, which have the bodies, answers and categories that travel lacks."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.quality import scoring
from benchmarks.work import Tables, Work

DUMPS = ("iota.stackexchange.com.7z", "apple.meta.stackexchange.com.7z")
# The feature groups that each version leaves out. None is for the starter, which is not trained.
VERSIONS: dict[str, list[str] | None] = {
    "starter": None,
    "trained": [],
    "trained without answers and category": ["answers", "category"],
}


def replay(work: Work) -> Tables:
    """Trains on the forum as it stood halfway through its duplicates, then asks each later one in its turn."""
    rows = []
    for dump in work.options.dumps:
        records = work.result(f"dump-{Path(dump).name}", partial(_history, work, work.data / "imports" / dump))
        duplicates = data.replayable(records)
        asked = duplicates[len(duplicates) // 2 :]
        for version, without in VERSIONS.items():
            run = work.result(f"replay-{Path(dump).name}-{version}", partial(_ask, work, records, asked[0], without))
            for form, results in {"title": run["results"][::2], "title + body": run["results"][1::2]}.items():
                own = scoring.judge(records, [records[row] for row in asked], list(map(scoring.ranking_of, results)))
                rows.append(
                    {"dump": dump, "asked": len(asked), "draft": form, "version": version}
                    | {"kind": run["kind"], "gate": run["verdict"]}
                    | scoring.hit_rates(own)
                )
    return {"dumps, replayed in order": rows}


def _history(work: Work, dump: Path) -> list[data.Record]:
    with work.scratch_site() as site:
        site.call("actions.import_file", str(dump))
        site.command("export_forum", site.folder / "export.jsonl")
        records = data.read_records(site.folder / "export.jsonl")
    return sorted(records, key=lambda record: datetime.fromisoformat(record["created"]))


def _ask(work: Work, records: list[data.Record], first: int, without: list[str] | None) -> dict[str, Any]:
    with work.scratch_site() as site:
        site.load(data.as_it_stood(records, first))
        run = {"kind": "starter", "verdict": ""}
        if without is not None:
            run = site.call("retraining.train_and_activate", without)
        history = data.write_records(site.folder / "history.jsonl", records)
        return run | {"results": site.call("replay.ask_in_order", str(history), first)}
