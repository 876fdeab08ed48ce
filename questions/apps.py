from importlib import import_module

from django.apps import AppConfig


class QuestionsConfig(AppConfig):
    name = "questions"

    def ready(self) -> None:
        # Importing it connects its signal receivers.
        import_module("questions.integrations.webhooks")
