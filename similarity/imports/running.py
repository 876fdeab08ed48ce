"""An import that ends only when its questions can be suggested."""

from pathlib import Path

from django.utils.translation import gettext as _

from questions.errors import Refused
from questions.importing.importer import Observer, import_path
from questions.importing.reading import Options, Progress
from questions.importing.records import QuestionRecord
from questions.importing.report import Report
from similarity import indexing, versions
from similarity.imports.language import LanguageSample
from similarity.store import StoreError


class NotIndexed(Refused):
    """The questions are in the forum, but cannot be suggested yet."""

    def __init__(self, cause: Exception, report: Report) -> None:
        super().__init__(_("The questions were imported, but cannot be suggested yet. %s") % cause)
        self.report = report


def import_and_index(
    path: Path,
    options: Options,
    progress: Progress,
    *,
    name: str = "",
    observe: Observer = lambda record: None,
    scratch_parent: Path | None = None,
) -> Report:
    sample = LanguageSample()

    def watch(record: QuestionRecord) -> None:
        sample.add(record)
        observe(record)

    report = import_path(path, options, progress, name=name, observe=watch, scratch_parent=scratch_parent)
    if not options.dry_run:
        try:
            indexing.catch_up(lambda done, total: progress("indexing", done, total))
        except (versions.EncoderUnavailable, StoreError) as error:
            raise NotIndexed(error, report) from error
    live = versions.live_version()
    if live and not live.manifest["encoder"]["multilingual"] and (advice := sample.advice()):
        report.advise(advice)
    return report
