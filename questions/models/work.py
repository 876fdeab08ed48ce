from django.db import models

from questions.models.posts import Question


class ChangeCounter(models.Model):
    """One row, which `questions.changes.forum_write` locks and counts up."""

    number = models.BigIntegerField(default=0)


class PendingWork(models.Model):
    """A revision that the worker has yet to index and, if `scan` is set, compare with the forum."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    scan = models.BooleanField(default=True)
    change_number = models.BigIntegerField()
