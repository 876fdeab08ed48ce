"""Copies a site's rows from SQLite to PostgreSQL, so that both are measured with the same forum and model."""

import io
import sqlite3
from contextlib import closing
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def from_sqlite(path: str) -> None:
    models = apps.get_models(include_auto_created=True)
    tables = [model._meta.db_table for model in models]
    with closing(sqlite3.connect(path)) as source, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {', '.join(tables)}")
        for table in tables:
            rows = source.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            while batch := rows.fetchmany(10_000):
                lines = io.StringIO("".join("\t".join(map(_field, row)) + "\n" for row in batch))
                cursor.copy_expert(f"COPY {table} ({columns}) FROM STDIN", lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _field(value: Any) -> str:
    if isinstance(value, bytes):
        return "\\\\x" + value.hex()
    return "\\N" if value is None else str(value).translate(_ESCAPES)
