from django.urls import path

from similarity.sweeps import views

urlpatterns = [
    path("sweeps/", views.sweeps, name="sweeps"),
    path("sweeps/<int:pk>/", views.change, name="sweep-change"),
]
