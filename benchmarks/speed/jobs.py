"""Importing beside the peer, and retraining for a second time."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks import data, http, report
from benchmarks.sites import SOURCE
from benchmarks.speed import preparing
from benchmarks.speed.forum import quora_forum
from benchmarks.work import Tables, Work


def importing(work: Work) -> Tables:
    """Both sides really encode, with every core. Neither is charged for starting Python and loading its model."""
    records = preparing.forum(work).records[: work.options.import_size]
    file = data.write_records(work.folder / "import.jsonl", ({"id": r["id"], "title": r["title"]} for r in records))
    seconds = {
        "product, PostgreSQL": work.result("import-postgres", partial(_product, work, file, postgres=True)),
        "product, SQLite": work.result("import-sqlite", partial(_product, work, file, postgres=False)),
    }
    peers = {f"peer, {p}": work.result(f"import-{p}", partial(_peer, work, file, p)) for p in ("float32", "bfloat16")}
    return {
        f"Importing {len(records):,} questions, until they can be suggested": [
            {"system": name, "questions/s": len(records) / own, "times the better peer": min(peers.values()) / own}
            for name, own in (seconds | peers).items()
        ]
    }


def second_retraining(work: Work) -> Tables:
    def measure(size: int) -> report.Row:
        with work.scratch_site(preparing.trained_site(work, size)) as site:
            added = site.call("actions.add_links", quora_forum(work.data, size).later_links)
            return {"new decisions": added} | site.call("retraining.train_and_count")

    sizes = (work.options.small_size, work.options.size)
    return {"A second retraining": [work.result(f"retraining-{size}", partial(measure, size)) for size in sizes]}


def _product(work: Work, file: Path, *, postgres: bool) -> float:
    with work.scratch_site(postgres=postgres) as site:
        one = data.write_records(site.folder / "one.jsonl", [{"id": "1", "title": "How long does starting take?"}])
        site.command("import_forum", one, "--source=first")  # Makes the tables and the starter.
        starting = site.command("import_forum", one, "--source=second")
        return site.command("import_forum", file, f"--source={SOURCE}") - starting


def _peer(work: Work, file: Path, precision: str) -> float:
    url = work.postgres.recreate("peer-import")
    command = [sys.executable, "-m", "benchmarks.peer.importing", str(file), url, work.options.encoder, precision]
    return float(subprocess.check_output(command, cwd=http.PROJECT))
