from rest_framework.authentication import TokenAuthentication  # noqa: F401
