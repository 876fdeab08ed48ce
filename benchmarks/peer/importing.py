"""`python -m benchmarks.peer.importing FILE DATABASE_URL ENCODER PRECISION` prints its seconds, start-up aside."""

import os
import sys
import time
from pathlib import Path

from benchmarks import data
from benchmarks.peer import table
from benchmarks.peer.embedding import embedder
from benchmarks.postgres import cursor

if __name__ == "__main__":
    path, url, source, precision = sys.argv[1:]
    embed = embedder(source, precision, threads=os.cpu_count() or 1)
    embed(["Warm up"])
    started = time.monotonic()
    titles = [record["title"] for record in data.read_records(Path(path))]
    with cursor(url) as database:
        table.load(database, titles, embed(titles))
    print(time.monotonic() - started)
