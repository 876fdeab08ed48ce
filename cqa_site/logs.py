import logging
import re

from django.http import HttpRequest

URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
# PostgreSQL quotes the row or statement at fault, which may be someone's text, over any number of lines.
QUOTED_ROW = re.compile(r"^(DETAIL|CONTEXT|LINE \d+):.*?(?=^Traceback \(most recent call last\)|\Z)", re.M | re.S)


class DiscreetFormatter(logging.Formatter):
    """Leaves out what may be a secret or a draft: passwords in URLs, rows, and the variable parts of paths."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and request.resolver_match:
            # Links that reset a password or create the first admin carry their token in the path.
            text = text.replace(request.path, f"/{request.resolver_match.route}")
        return QUOTED_ROW.sub("", URL_CREDENTIALS.sub("***@", text)).rstrip()
