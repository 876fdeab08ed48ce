import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rest_framework.test import APIClient

from questions import posting, review
from questions.integrations import tokens
from questions.models.integrations import Scope


class Api(APIClient):
    """Takes paths under /api/v1/ and sends JSON."""

    default_format = "json"

    def generic(self, method, path, *args, **options):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **options)


@pytest.fixture
def visitor(db):
    return Api(enforce_csrf_checks=True)


@pytest.fixture
def api_for(db):
    """A client with a new token: by default, one with every scope that the user's role allows."""

    def with_token(user, *scopes):
        api = Api(enforce_csrf_checks=True)
        api.token, secret = tokens.issue(user, "test", scopes or [scope for scope in Scope if scope.is_open_to(user)])
        api.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
        return api

    return with_token


@pytest.fixture
def api(api_for, admin):
    return api_for(admin)


@pytest.fixture
def original(member):
    return posting.ask(member, "How do I reset my password?", "I forgot it.")


@pytest.fixture
def duplicate(other_member):
    return posting.ask(other_member, "I forgot my password, how can I get a new one?")


def enqueue(question, *candidates):
    proposed = [review.Candidate(each.pk, 0.9 - place / 10, ["Similar"]) for place, each in enumerate(candidates)]
    return review.submit(question.current, proposed, model_version="hybrid-1", calibrated=True)


@pytest.fixture
def item(duplicate, original):
    return enqueue(duplicate, original)


class OtherSite(ThreadingHTTPServer):
    """Another forum, on loopback: it serves `html`, and keeps what is posted to it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), OtherSiteHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.html, self.status, self.reply_headers, self.received = "", 200, {}, []
        self.reply_body = b""
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class OtherSiteHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, self.server.html.encode())

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(self)
        if self.server.status is None:
            self.rfile.read()  # Stays silent until the sender hangs up.
        else:
            self.reply(self.server.status, self.server.reply_body)

    def reply(self, status, body):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **self.server.reply_headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def other_site():
    with OtherSite() as site:
        yield site
        site.shutdown()
