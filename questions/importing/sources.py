"""Names the forum that a file came from, so that its next file updates it and another forum's does not."""

import re
from itertools import count

from django.utils.translation import gettext as _

from questions.importing import content
from questions.importing.records import QuestionRecord
from questions.importing.staging import Staging
from questions.models import Question, Revision

# A table without ids gets them from its titles, so there an id in common proves little.
MADE_UP_ID = re.compile(r"row-[\da-f]{12}-\d+")
# Shorter bodies, such as "See title", turn up in any forum.
TELLING_BODY_LENGTH = 60
_EXTENSIONS = re.compile(r"(\.(7z|zip|tar|t?gz|t?xz|t?bz2|jsonl?|ndjson|xml|csv|tsv|txt|xlsx))+$", re.IGNORECASE)


def choose_source(staging: Staging, named: str) -> str:
    """`named` is the source that these records give themselves, if any."""
    reading = staging.reading
    if reading.options.source:
        return reading.options.source
    taken = set(Question.objects.exclude(source="").values_list("source", flat=True).distinct())
    if reading.host in taken:
        return reading.host
    name = (named or reading.host or _EXTENSIONS.sub("", reading.name).strip() or "import")[:90]
    for source in sorted(taken, key=lambda source: (source != name, source)):
        if _is_same_forum(staging, named, source):
            return source
    if name not in taken:
        return name
    free = next(f"{name}-{number}" for number in count(2) if f"{name}-{number}" not in taken)
    advice = _(
        "These questions are not those imported earlier as “%(taken)s”, so they are kept apart as “%(free)s”. "
        "To import a file as part of an earlier forum, name that forum with --source."
    )
    reading.report.advise(advice % {"taken": name, "free": free})
    return free


def _is_same_forum(staging: Staging, named: str, source: str) -> bool:
    """At least half of the ids that the two have in common name the same question."""
    in_common = agreeing = made_up = 0
    for _named, batch in staging.batches(named):
        records = {source_id: record for _position, source_id, _category, record in batch}
        made_up += sum(bool(MADE_UP_ID.fullmatch(source_id)) for source_id in records)
        revisions = Revision.objects.filter(question__source=source, question__source_id__in=records)
        wordings = list(revisions.values_list("question__source_id", "title", "body", "erased"))
        in_common += len({wording[0] for wording in wordings})
        # An erased question has nothing left to compare, and must not come back as a copy.
        agreeing += len(
            {key for key, title, body, erased in wordings if erased or _agrees(records[str(key)], title, body)}
        )
        if in_common >= 500 and not made_up:
            break
    if made_up:
        in_common = min(made_up, Question.objects.filter(source=source).count())
    return agreeing > 0 and 2 * agreeing >= in_common


def _agrees(record: QuestionRecord, title: str, body: str) -> bool:
    if record.title == title:
        return True
    own_title, rendered = content.render_question(record.title, record, record.url)
    return own_title == title or (len(body) >= TELLING_BODY_LENGTH and rendered["body"] == body)
