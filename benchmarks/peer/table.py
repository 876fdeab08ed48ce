"""The peer's questions, in pgvector."""

import io
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)


def load(cursor: Any, titles: Sequence[str], vectors: np.ndarray) -> None:
    """The fastest way in: a binary COPY, then one parallel build of the index, with pgvector's default sizes."""
    cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
    cursor.execute(f"CREATE TABLE questions (id serial PRIMARY KEY, title text, embedding vector({vectors.shape[1]}))")
    rows = io.BytesIO()
    rows.write(_COPY_HEADER)
    for title, vector in zip(titles, vectors.astype(">f4"), strict=True):
        rows.write(struct.pack(">h", 2))
        for field in (title.encode(), struct.pack(">hh", len(vector), 0) + vector.tobytes()):
            rows.write(struct.pack(">i", len(field)) + field)
    rows.write(struct.pack(">h", -1))
    rows.seek(0)
    cursor.copy_expert("COPY questions (title, embedding) FROM STDIN WITH BINARY", rows)
    cursor.execute("CREATE INDEX ON questions USING hnsw (embedding vector_ip_ops)")
    cursor.execute("ANALYZE questions")


def nearest(cursor: Any, vector: np.ndarray) -> list[tuple[int, str, float]]:
    literal = "[" + ",".join(f"{value:.5f}" for value in vector.tolist()) + "]"
    cursor.execute(
        "SELECT id, title, embedding <#> %s::vector AS distance FROM questions ORDER BY distance LIMIT 5", [literal]
    )
    return [(id_, title, -distance) for id_, title, distance in cursor.fetchall()]
