import pytest

from questions import posting
from tests.desk.forum import queue


@pytest.fixture(autouse=True)
def no_posting_limit(settings):
    settings.CQA_POST_RATE = "100000/min"


@pytest.fixture
def ask(member):
    return lambda title="How do I reset my password?", body="", **options: posting.ask(member, title, body, **options)


@pytest.fixture
def original(ask):
    return ask("How do I reset my password?", "I have forgotten it.")


@pytest.fixture
def question(ask, original):
    return ask("Resetting a lost password", "The login page shows error E1234.")


@pytest.fixture
def item(question, original):
    return queue(question, original)


@pytest.fixture
def desk(client, moderator):
    client.force_login(moderator)
    return client
