"""The forum as a file: JSON Lines that an empty site can import, or a table for spreadsheets."""

import csv
import gzip
import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from django.db.models import Count, Prefetch
from django.utils.translation import gettext as _

from questions import originals
from questions.errors import Refused
from questions.models import Answer, Comment, Decision, Question, Revision
from questions.models.imports import ForumIdentity
from questions.models.posts import Body, Post
from questions.visibility import LISTED_STATES

BATCH = 200
# A file with such a name would be taken for what it is not, also by `import_forum`.
OTHER_FORMATS = (".xlsx", ".tsv", ".xml", ".zip", ".7z", ".tar", ".tgz", ".xz", ".txz", ".bz2", ".tbz2")
ERASED_TITLE = "(erased)"
TABLE_COLUMNS = (
    *("id", "title", "body", "body_html", "answer", "answer_html", "category", "tags"),
    *("created", "author", "url", "licence", "score", "duplicate_of", "exported_by"),
)

Fields = dict[str, Any]


def export_forum(path: Path) -> Counter[str]:
    """The name picks the format. The file appears only when it is whole, and only its owner can read it."""
    name = path.name.lower()
    if name.removesuffix(".gz").endswith(OTHER_FORMATS):
        raise Refused(_("%s: name the file .jsonl, .jsonl.gz or, for a spreadsheet, .csv.") % path)
    write = _write_table if name.removesuffix(".gz").endswith(".csv") else _write_lines
    opener: Any = gzip.open if name.endswith(".gz") else open
    try:
        if path.exists() and not path.is_file():
            raise Refused(_("%s is not a plain file. Give the name of the file to write.") % path)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            with opener(draft, "wt", encoding="utf-8", newline="") as stream:
                counts = write(_Export().questions(), stream)
            os.replace(draft, path)
    except OSError as error:
        raise Refused(_("%(path)s cannot be written: %(cause)s.") % {"path": path, "cause": error.strerror}) from error
    return counts


def _write_lines(questions: Iterator[Fields], stream: TextIO) -> Counter[str]:
    counts = Counter(questions=0, answers=0, decisions=0)
    for fields in questions:
        stream.write(json.dumps(fields, ensure_ascii=False, default=datetime.isoformat) + "\n")
        counts.update(questions=1, answers=len(fields.get("answers", ())), decisions=len(fields.get("decisions", ())))
    return counts


def _write_table(questions: Iterator[Fields], stream: TextIO) -> Counter[str]:
    """A row for each question that readers can see, with its best answer."""
    counts = Counter(questions=0)
    stream.write("\ufeff")  # Without the mark, Excel does not read UTF-8.
    # Quoting every cell keeps a semicolon from starting a new one where that is the separator.
    table = csv.writer(stream, quoting=csv.QUOTE_ALL)
    table.writerow(TABLE_COLUMNS)
    for fields in questions:
        if fields["state"] not in LISTED_STATES:
            continue
        visible = [answer for answer in fields.get("answers", ()) if answer["state"] == "visible"]
        best: Fields = max(visible, key=lambda answer: ("accepted" in answer, answer["score"]), default={})
        row = fields | {name: ", ".join(fields.get(name, ())) for name in ("tags", "duplicate_of")}
        row |= {"answer": best.get("body", ""), "answer_html": best.get("body_html", "")}
        table.writerow(spreadsheet_cell(row.get(name, "")) for name in TABLE_COLUMNS)
        counts["questions"] += 1
    return counts


def spreadsheet_cell(value: object) -> object:
    """A leading apostrophe makes a spreadsheet show text instead of running it as a formula."""
    is_risky = isinstance(value, str) and (value[:1] in ("\t", "\r") or value.lstrip()[:1] in tuple("=+-@＝＋－＠"))
    return f"'{value}" if is_risky else value


class _Export:
    def __init__(self) -> None:
        identity = ForumIdentity.objects.get_or_create(pk=1)[0]
        self.key, self.site = identity.key.hex, identity.source
        sources = Question.objects.exclude(source="").values("source").annotate(size=Count("pk")).order_by("-size")
        self.main_source = sources.values_list("source", flat=True).first()

    def questions(self) -> Iterator[Fields]:
        comments = Prefetch("comments", Comment.objects.order_by("pk"))
        judged = Decision.objects.select_related("candidate", "question_revision", "candidate_revision")
        questions = Question.objects.select_related("revision", "category").prefetch_related(
            "tags",
            comments,
            Prefetch("answers", Answer.objects.order_by("pk").prefetch_related(comments)),
            Prefetch("decisions", judged.order_by("pk")),
        )
        last = 0
        while batch := list(questions.filter(pk__gt=last).order_by("pk")[:BATCH]):
            links = originals.links_from(question.pk for question in batch)
            yield from (self._question(question, links[question.pk]) for question in batch)
            last = batch[-1].pk

    def _id(self, post: Post, *, keep: bool) -> str:
        """Only one source can keep its own ids, since those of two sources may collide."""
        return post.source_id if keep and post.source_id else f"{self.site}:{post.pk}"

    def _question_id(self, question: Question) -> str:
        return self._id(question, keep=question.source == self.main_source)

    def _question(self, question: Question, original_ids: list[int]) -> Fields:
        decisions = question.decisions.all()
        names = {decision.candidate_id: self._question_id(decision.candidate) for decision in decisions}
        return _given(
            id=self._question_id(question),
            title=question.title or ERASED_TITLE,
            **_post(question, question.current),
            state=question.state,
            close_reason=question.close_reason,
            category=question.category and question.category.name,
            category_origin=question.category_origin,
            tags=[tag.name for tag in question.tags.all()],
            answers=[self._answer(answer, question) for answer in question.answers.all()],
            comments=self._comments(question),
            duplicate_of=[names[pk] for pk in original_ids if pk in names],
            decisions=[_decision(decision, question, names[decision.candidate_id]) for decision in decisions],
            source=question.source or self.site,
            source_id=self._id(question, keep=True),
            exported_by=self.key,
        )

    def _answer(self, answer: Answer, question: Question) -> Fields:
        return _given(
            id=self._id(answer, keep=answer.source == question.source and answer.moved_from_id is None),
            **_post(answer, answer),
            state=answer.state,
            accepted=answer.accepted,
            comments=self._comments(answer),
        )

    def _comments(self, post: Question | Answer) -> list[Fields]:
        return [
            _given(id=self._id(comment, keep=True), **_post(comment, comment), state=comment.state)
            for comment in post.comments.all()
        ]


def _given(**fields: Any) -> Fields:
    return {name: value for name, value in fields.items() if value is not False and value not in (None, "", [])}


def _text(body: Body) -> Fields:
    """A post that arrived as HTML has no Markdown."""
    return {"body_html" if body.body == body.body_html else "body": body.body}


def _post(post: Post, body: Body) -> Fields:
    return _text(body) | {
        "created": post.created,
        "author": post.author_name,
        "score": post.score,
        "url": post.source_url,
        "licence": post.licence,
        "erased": body.erased,
    }


def _decision(decision: Decision, question: Question, candidate_id: str) -> Fields:
    return _given(
        candidate=candidate_id,
        verdict=decision.verdict,
        origin=decision.origin,
        created=decision.created,
        withdrawn=decision.withdrawn_at,
        model_version=decision.model_version,
        score=decision.score,
        question_wording=_wording(decision.question_revision, question),
        candidate_wording=_wording(decision.candidate_revision, decision.candidate),
    )


def _wording(judged: Revision, question: Question) -> Fields | None:
    if judged.pk == question.revision_id or judged.erased:
        return None
    return _given(title=judged.title, created=judged.created, **_text(judged))
