"""Readers for settings. An empty variable counts as unset, and a bad value is refused by name."""

import os
import re
import secrets
import tempfile
import zoneinfo
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _matching(name: str, default: str, pattern: str, expected: str) -> str:
    value = text(name, default)
    if not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{name} is {value!r}, but should be {expected}.")
    return value


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str, default: bool) -> bool:
    # A typo must not read as "false": that would open a private forum.
    value = _matching(name, str(default), r"(?i)true|yes|on|1|false|no|off|0", "true or false")
    return value.lower() in ("true", "yes", "on", "1")


def number(name: str, default: int) -> int:
    return int(_matching(name, str(default), r"[0-9]+", "a whole number"))


def rate(name: str, default: str) -> str:
    return _matching(name, default, r"[1-9][0-9]*/[smhd][a-z]*", "a rate such as 10/s, 300/min, 50/hour or 9/day")


def origin(name: str, default: str) -> str:
    expected = "an address with no path, such as https://forum.example.org"
    return _matching(name, default, r"https?://[^/\s@?#]+/?", expected).rstrip("/")


def time_zone(name: str, default: str) -> str:
    value = text(name, default)
    try:
        zoneinfo.ZoneInfo(value)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{name} is {value!r}, but should be a time zone such as Europe/Paris.") from error
    return value


def folder(name: str, default: str) -> Path:
    path = Path(text(name, default)).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"{name} is {path}, which cannot be made a folder: {error.strerror}.") from error
    if not os.access(path, os.W_OK):
        raise ImproperlyConfigured(f"{name} is {path}, which this user cannot write to.")
    return path


def service_url(name: str, *schemes: str) -> str:
    url = text(name)
    if url and url.partition("://")[0] not in schemes:
        # The value is not repeated, since it may hold a password.
        raise ImproperlyConfigured(f"{name} should start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    return url


def stored_secret(path: Path) -> str:
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
