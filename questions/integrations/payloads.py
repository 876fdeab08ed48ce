"""How a decision is described to another forum, by the API and by webhooks alike."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from questions.models import Decision, Question
from questions.visibility import LISTED_STATES


def absolute_url(path: str) -> str:
    return f"{settings.CQA_SITE_URL}{path}"


class QuestionReferenceSerializer(serializers.Serializer[Question]):
    """A hidden or deleted question keeps only its ids, so that a link to it can still be undone."""

    id = serializers.IntegerField()
    source = serializers.CharField()  # type: ignore[assignment]
    source_id = serializers.CharField(allow_null=True)
    title = serializers.CharField(allow_null=True, help_text="Null once the question is hidden or deleted.")
    url = serializers.CharField(allow_null=True, help_text="Its page on this site.")
    source_url = serializers.CharField(allow_null=True, help_text="Its page on the forum that it came from.")

    def to_representation(self, instance: Question) -> dict[str, Any]:
        listed = instance.state in LISTED_STATES
        return {
            "id": instance.pk,
            "source": instance.source,
            "source_id": instance.source_id,
            "title": instance.title if listed else None,
            "url": absolute_url(instance.get_absolute_url()) if listed else None,
            "source_url": instance.source_url if listed else None,
        }


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    question = QuestionReferenceSerializer()
    candidate = QuestionReferenceSerializer(help_text="The original, when the verdict is `duplicate`.")
    moderator = serializers.CharField(source="moderator.username", allow_null=True)

    class Meta:
        model = Decision
        fields = read_only_fields = (
            "id",
            "question",
            "candidate",
            "verdict",
            "origin",
            "moderator",
            "created",
            "model_version",
            "score",
            "withdrawn_at",
        )
