from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("similarity.api.urls")),
    path("api/v1/", include("training.api.urls")),
    path("api/v1/", include("questions.api.urls")),
    path("accounts/", include("allauth.urls")),
    path("review/", include("questions.desk.urls")),
    path("manage/", include("questions.integrations.urls")),
    path("manage/", include("similarity.imports.urls")),
    path("manage/", include("similarity.sweeps.urls")),
    path("manage/", include("training.urls")),
    path("", include("similarity.urls")),
    path("", include("questions.urls")),
]

handler500 = "questions.api.errors.server_error"
