"""Settings, URLs, the Celery app and the commands that run the site."""

from cqa_site.celery import app as celery_app

__all__ = ["celery_app"]
