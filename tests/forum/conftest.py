import pytest
from django.test import Client

from questions import posting


@pytest.fixture
def question(member):
    return posting.ask(member, "How do I reset my password?", "I forgot it and cannot log in.", tags=["login"])


@pytest.fixture
def answer(other_member, question):
    return posting.answer(other_member, question, "Follow the link under the form.")


@pytest.fixture
def client_of(db):
    def logged_in(user):
        client = Client()
        client.force_login(user)
        return client

    return logged_in
