import pytest
from hypothesis import settings as hypothesis_settings

from questions.models import User

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def _user(name, role):
    return User.objects.create_user(name, f"{name}@example.com", "a long test password", role=role)


@pytest.fixture
def member(db):
    return _user("member", "member")


@pytest.fixture
def other_member(db):
    return _user("other-member", "member")


@pytest.fixture
def moderator(db):
    return _user("moderator", "moderator")


@pytest.fixture
def other_moderator(db):
    return _user("other-moderator", "moderator")


@pytest.fixture
def admin(db):
    return _user("admin", "admin")
