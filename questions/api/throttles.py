"""Counted in each web process's own memory, so a request costs no query and no call to Redis."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import caches
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

if TYPE_CHECKING:
    from rest_framework.views import APIView


class WindowThrottle(SimpleRateThrottle):
    """One counter per caller and period. The base class copies a list of every recent request on each call."""

    num_requests: int
    duration: int

    def allow_request(self, request: Request, view: "APIView") -> bool:
        window, elapsed = divmod(self.timer(), self.duration)
        self.seconds_left = self.duration - elapsed
        caller = f"user-{request.user.pk}" if request.user.is_authenticated else self.get_ident(request)
        key = f"throttle:{self.scope}:{caller}:{window:.0f}"
        counters = caches["process"]
        # The counter outlives its window, so that it cannot expire between these two calls.
        counters.add(key, 0, self.seconds_left + 60)
        return counters.incr(key) <= self.num_requests

    def wait(self) -> float:
        return self.seconds_left


class SuggestThrottle(WindowThrottle):
    scope = "suggest"

    def get_rate(self) -> str:
        return settings.CQA_SUGGEST_RATE


class ApiThrottle(WindowThrottle):
    scope = "api"

    def get_rate(self) -> str:
        return settings.CQA_API_RATE
