"""The whole file, checked and set down in a scratch database before the forum is touched."""

import sqlite3
from collections.abc import Iterator

from django.utils.translation import gettext as _

from questions.errors import Refused
from questions.importing import content
from questions.importing.reading import Reading
from questions.importing.records import QuestionRecord, parse_question
from questions.models.posts import MAX_TITLE_LENGTH

# Each batch holds the forum's write lock, so members' posts wait for one batch at most.
BATCH_QUESTIONS = 250
BATCH_CHARACTERS = 750_000

_TABLES = """
CREATE TABLE questions (
    position INTEGER PRIMARY KEY, id TEXT UNIQUE, source TEXT, source_id TEXT, place TEXT, linked INTEGER, record TEXT,
    UNIQUE (source, source_id)
);
CREATE TABLE tags (position INTEGER, name TEXT);
CREATE TABLE derived_categories (position INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE written (id TEXT PRIMARY KEY, pk INTEGER);
"""

# (position in the file, source_id, derived category, record)
Staged = tuple[int, str, str, QuestionRecord]


class Staging:
    def __init__(self, database: sqlite3.Connection, reading: Reading) -> None:
        self.database, self.reading = database, reading
        self.count = 0
        self.has_categories = False
        database.executescript(_TABLES)

    def add(self, place: str, fields: object, *, own_exports: str) -> None:
        report = self.reading.report
        try:
            record = parse_question(fields, self.reading.options.date_order)
        except Refused as error:
            self.reading.damaged(place, error)
            return
        if own_exports and record.exported_by == own_exports:
            report.note(_("Questions exported from this very forum, which already has them"), place)
            return
        if not self._insert(place, record):
            return
        self.count += 1
        self.has_categories |= bool(record.category)
        self.database.executemany("INSERT INTO tags VALUES (?, ?)", ((self.count, tag) for tag in set(record.tags)))
        for name in sorted(record.unknown_fields()):
            report.note(_("Fields that are not imported"), name)
        if content.has_banner(record):
            report.note(_("“Possible Duplicate” banners taken out of questions"), place)
        if len(record.title) > MAX_TITLE_LENGTH:
            report.note(_("Long titles that were shortened, and are given in full in the body"), place)

    def _insert(self, place: str, record: QuestionRecord) -> bool:
        keeps_source = record.source and record.source_id and not self.reading.options.source
        identity = (record.source, record.source_id) if keeps_source else ("", record.id)
        linked, text = bool(record.duplicate_of or record.decisions), record.to_json()
        try:
            row = (self.count + 1, record.id, *identity, place, linked, text)
            self.database.execute("INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        except sqlite3.IntegrityError:
            query = "SELECT place, record FROM questions WHERE id = ? OR (source = ? AND source_id = ?)"
            first_place, first_text = self.database.execute(query, (record.id, *identity)).fetchone()
            if text == first_text:
                self.reading.report.note(_("Exact repeats of an earlier question in the file"), place)
            else:
                cause = _("the id “%(id)s” is also that of a different question (%(place)s)")
                self.reading.damaged(place, cause % {"id": record.id, "place": first_place})
            return False
        return True

    def sources(self) -> list[str]:
        """The sources that the records name. The empty one stands for the file itself."""
        return [source for (source,) in self.database.execute("SELECT DISTINCT source FROM questions")]

    def batches(self, source: str | None = None) -> Iterator[tuple[str, list[Staged]]]:
        """In file order, and of one source each."""
        rows = self.database.execute(
            "SELECT source, position, source_id, name, record FROM questions "
            "LEFT JOIN derived_categories USING (position) WHERE ?1 IS NULL OR source = ?1 ORDER BY position",
            (source,),
        )
        batch: list[Staged] = []
        batch_source, characters = "", 0
        for row_source, position, source_id, category, text in rows:
            full = len(batch) >= BATCH_QUESTIONS or characters >= BATCH_CHARACTERS
            if batch and (full or row_source != batch_source):
                yield batch_source, batch
                batch, characters = [], 0
            batch.append((position, source_id, category or "", QuestionRecord.model_validate_json(text)))
            batch_source, characters = row_source, characters + len(text)
        if batch:
            yield batch_source, batch

    def linked(self) -> Iterator[tuple[str, str, QuestionRecord]]:
        """(source, place, record) of the questions that name others."""
        query = "SELECT source, place, record FROM questions WHERE linked ORDER BY position"
        for source, place, text in self.database.execute(query):
            yield source, place, QuestionRecord.model_validate_json(text)

    def remember(self, ids: dict[str, int]) -> None:
        self.database.executemany("INSERT INTO written VALUES (?, ?)", ids.items())

    def question_id(self, record_id: str) -> int | None:
        """The id here of a question in the file."""
        row = self.database.execute("SELECT pk FROM written WHERE id = ?", (record_id,)).fetchone()
        return row[0] if row else None
