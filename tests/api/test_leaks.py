import pytest

from questions import decisions, posting
from questions.integrations import sending, webhooks
from similarity import indexing
from tests.api.conftest import enqueue


@pytest.mark.parametrize("remove", [posting.hide, posting.delete, posting.erase])
def test_a_removed_question_is_in_no_reply_even_to_an_admin(api, admin, starter, other_site, remove):
    webhooks.add(other_site.url)
    api.put("sources/forum/questions/1/", {"title": "How do I reset my password?"})
    secret = posting.ask(admin, "How do I reset my password, hunter2?", "It was hunter2.")
    answer = posting.answer(admin, secret, "Try hunter2.")
    waiting, judged = (posting.ask(admin, title) for title in ("Forgot my password", "Lost password"))
    enqueue(waiting, secret, judged)
    decision = decisions.decide(admin, judged, secret, "related")
    indexing.catch_up()
    paths = [
        "questions/",
        f"questions/{secret.pk}/",
        f"questions/{secret.pk}/answers/",
        f"answers/{answer.pk}/",
        "review/",
        "decisions/",
        f"decisions/{decision.pk}/",
    ]

    def leaks():
        replies = [*map(api.get, paths), api.post("suggestions/", {"title": "How do I reset my password?"})]
        return [b"hunter2" in reply.content for reply in replies]

    assert all(leaks())
    remove(admin, secret)
    assert not any(leaks())
    sending.send_due()
    assert [b"hunter2" in request.body for request in other_site.received] == [False]


def test_a_hidden_answer_is_not_listed(visitor, moderator, original):
    answer = posting.answer(moderator, original, "Spam")
    posting.hide(moderator, answer)
    assert visitor.get(f"questions/{original.pk}/answers/").json()["results"] == []
    assert visitor.get(f"answers/{answer.pk}/").status_code == 404
