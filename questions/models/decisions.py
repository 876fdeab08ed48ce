from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from questions.models.posts import Question, Revision


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(withdrawn_at=None)

    def labelled_pairs(self) -> "DecisionQuerySet":
        """The decisions that a model may learn from."""
        return self.standing().filter(question_revision__erased=False, candidate_revision__erased=False)


class Decision(models.Model):
    """A verdict on whether `question` duplicates `candidate`. Append-only: undoing one withdraws it."""

    class Verdict(models.TextChoices):
        DUPLICATE = "duplicate", _("Duplicate")
        NOT_DUPLICATE = "not_duplicate", _("Not a duplicate")
        RELATED = "related", _("Related but different")

    class Origin(models.TextChoices):
        QUEUE = "queue", _("Queue")
        FLAG = "flag", _("Flag")
        MANUAL = "manual", _("Manual")
        IMPORT = "import", _("Import")

    question = models.ForeignKey(Question, models.CASCADE, related_name="decisions")
    candidate = models.ForeignKey(Question, models.CASCADE, related_name="decisions_as_candidate")
    question_revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    candidate_revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=15, choices=Verdict)
    origin = models.CharField(max_length=10, choices=Origin)
    moderator = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now, db_index=True)
    model_version = models.CharField(max_length=60, blank=True)
    score = models.FloatField(null=True, blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    objects = DecisionQuerySet.as_manager()
