"""A small forum for the desk's tests, written through the product's own actions."""

from questions import decisions, posting, review, settling
from questions.decisions import Pair
from questions.desk.forms import write_pair
from questions.models import Question
from questions.models.review import ReviewItem

MODEL_VERSION = "hybrid-1"
OUTAGE_REPORTS = [
    f"The website {problem}, {ending}"
    for problem in ("is down", "is down again", "is down right now", "is down for me", "seems to be down", "went down")
    for ending in ("error 502", "502 bad gateway", "with a 502 error", "I get error 502", "showing error 502")
]


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def original_of(question):
    return fresh(question).original


def waiting():
    return ReviewItem.objects.waiting()


def queue(question, *candidates, score=0.9, calibrated=True, model_version=MODEL_VERSION, **options):
    proposed = [
        review.Candidate(each.pk, score / rank, ["Close in meaning"]) for rank, each in enumerate(candidates, 1)
    ]
    revision = Question.objects.get(pk=question.pk).current
    return review.submit(revision, proposed, model_version=model_version, calibrated=calibrated, **options)


def confirm(moderator, question, original, **options):
    return decisions.decide(moderator, fresh(question), fresh(original), "duplicate", **options)


def settle(moderator, item, verdict="duplicate", **options):
    return settling.settle(moderator, item.pk, settling.as_queued(item), verdict, **options)


def shown(item, candidate):
    """The hidden field of a page that shows this item beside this candidate."""
    return write_pair(item.pk, Pair.of(fresh(item.question), fresh(candidate)))


def reword(question, title):
    return posting.edit(question.author, fresh(question), title)
