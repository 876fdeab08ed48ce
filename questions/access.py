"""Decorators that keep pages to a role: visitors are sent to log in, others get 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from questions.models import User

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    user: User


def _requires(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not isinstance(request.user, User):
                return redirect_to_login(request.get_full_path())
            if not allowed(request.user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return decorate


member_required = _requires(lambda user: True)
moderator_required = _requires(lambda user: user.is_moderator)
admin_required = _requires(lambda user: user.is_admin)
