from django.urls import path

from questions.api import converters  # noqa: F401 (registers `text`)
from training.api import runs, versions

urlpatterns = [
    path("runs/", runs.RunsView.as_view(), name="api-runs"),
    path("runs/<int:id>/", runs.RunView.as_view(), name="api-run"),
    path("runs/<int:id>/cancel/", runs.CancelRunView.as_view(), name="api-cancel-run"),
    path("versions/", versions.VersionsView.as_view(), name="api-versions"),
    path("versions/<text:name>/", versions.VersionView.as_view(), name="api-version"),
    path("versions/<text:name>/activate/", versions.ActivateView.as_view(), name="api-activate"),
    path("rollback/", versions.RollBackView.as_view(), name="api-roll-back"),
]
