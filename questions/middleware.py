from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from questions.visibility import may_read

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "; ".join(
    [
        "default-src 'self'",
        # Posts, imported ones above all, show pictures that are kept on other sites.
        "img-src 'self' https: http: data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)

# The API takes tokens as well as sessions, so it refuses visitors itself.
OPEN_PREFIXES = ("/accounts/", "/api/v1/")


def content_security_policy(get_response: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return add_policy


class PrivateSiteMiddleware(MiddlewareMixin):
    """On a private site, sends visitors to log in. Static files and /healthz are answered before they get here."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not settings.CQA_PRIVATE or request.path_info.startswith(OPEN_PREFIXES) or may_read(request.user):
            return None
        return redirect_to_login(request.get_full_path())
