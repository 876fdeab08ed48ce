from django.urls import path

from similarity.api import pairs
from similarity.api.suggestions import SuggestionsView

urlpatterns = [path("suggestions/", SuggestionsView.as_view(), name="api-suggestions"), *pairs.urlpatterns]
