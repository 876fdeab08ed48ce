from django.urls import path

from questions.integrations import views

urlpatterns = [
    path("integrations/", views.integrations, name="integrations"),
    path("integrations/tokens/", views.issue_token, name="issue-token"),
    path("integrations/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("integrations/origins/", views.allow_origin, name="allow-origin"),
    path("integrations/origins/<int:pk>/remove/", views.remove_origin, name="remove-origin"),
    path("integrations/webhooks/", views.add_webhook, name="add-webhook"),
    path("integrations/webhooks/<int:pk>/remove/", views.remove_webhook, name="remove-webhook"),
    path("integrations/webhooks/<int:pk>/ping/", views.ping_webhook, name="ping-webhook"),
    path("integrations/webhooks/<int:pk>/retry/", views.retry_webhook, name="retry-webhook"),
]
