from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

MAX_TITLE_LENGTH = 300
MAX_BODY_LENGTH = 200_000


class Category(models.Model):
    name = models.CharField(max_length=80, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Tag(models.Model):
    name = models.CharField(max_length=80, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Post(models.Model):
    """An imported post has an `author_name` and no `author`, so nobody can log in as its writer."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    author_name = models.CharField(max_length=150, blank=True)
    created = models.DateTimeField(default=timezone.now)
    score = models.IntegerField(default=0)
    source = models.CharField(max_length=100, blank=True)
    source_id = models.CharField(max_length=200, null=True, blank=True)  # noqa: DJ001 (NULLs are never equal)
    source_url = models.URLField(max_length=1000, blank=True)
    licence = models.CharField(max_length=100, blank=True)

    class Meta:
        abstract = True


class Body(models.Model):
    """What `questions.markup.render` gives: the Markdown as written, its sanitised HTML and its plain text."""

    body = models.TextField(blank=True)
    body_html = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        abstract = True


class Question(Post):
    """Rows are never removed: erasing blanks the text, so that every index hears of it."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")
        HIDDEN = "hidden", _("Hidden")
        DELETED = "deleted", _("Deleted")

    class CategoryOrigin(models.TextChoices):
        PROPOSED = "proposed"
        CHOSEN = "chosen"
        CORRECTED = "corrected"
        DERIVED = "derived"

    # Null only inside the transaction that creates the question.
    revision = models.OneToOneField("Revision", models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    close_reason = models.CharField(max_length=200, blank=True)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True, related_name="questions")
    category_origin = models.CharField(max_length=10, choices=CategoryOrigin, blank=True)
    tags = models.ManyToManyField(Tag, blank=True, related_name="questions")
    answer_count = models.PositiveIntegerField(default=0)
    # Derived from the standing decisions: the end of the chain, so an original has no original itself.
    original = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="duplicates")
    change_number = models.BigIntegerField(default=0, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "source_id"], name="one_question_per_source_id")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.pk])

    @property
    def current(self) -> "Revision":
        assert self.revision is not None
        return self.revision

    @property
    def title(self) -> str:
        return self.current.title


class Revision(Body):
    """One wording of a question. It never changes, except that erasing blanks it."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="revisions")
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    erased = models.BooleanField(default=False)


class ReplyState(models.TextChoices):
    VISIBLE = "visible", _("Visible")
    HIDDEN = "hidden", _("Hidden")
    DELETED = "deleted", _("Deleted")


class Answer(Post, Body):
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    state = models.CharField(max_length=10, choices=ReplyState, default=ReplyState.VISIBLE)
    accepted = models.BooleanField(default=False)
    # The question that it was first posted under, once a merge has moved it.
    moved_from = models.ForeignKey(Question, models.PROTECT, null=True, blank=True, related_name="moved_answers")

    def get_absolute_url(self) -> str:
        return f"{reverse('question', args=[self.question_id])}#answer-{self.pk}"


class Comment(Post, Body):
    """On a question or on an answer, never both, so a merge carries an answer's comments with it."""

    question = models.ForeignKey(Question, models.CASCADE, null=True, blank=True, related_name="comments")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, blank=True, related_name="comments")
    state = models.CharField(max_length=10, choices=ReplyState, default=ReplyState.VISIBLE)
