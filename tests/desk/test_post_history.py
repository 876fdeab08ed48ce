"""Closing, hiding and deleting are steps in the history too."""

import pytest
from django.urls import reverse

from questions import posting, undoing
from questions.errors import Stale
from questions.models.decisions import Action, PostChange
from tests.desk.forum import confirm, fresh, original_of, waiting


def last_step():
    return Action.objects.latest("pk").pk


@pytest.mark.parametrize("remove", [posting.hide, posting.delete])
def test_undoing_the_removal_of_an_original_brings_back_its_duplicates(desk, moderator, question, original, remove):
    confirm(moderator, question, original)
    remove(moderator, original)
    assert original_of(question) is None
    desk.post(reverse("review-history"), {"only": last_step()})
    assert (fresh(original).state, original_of(question)) == ("open", original)
    assert not waiting().exists()


def test_steps_on_one_question_are_undone_latest_first(moderator, question):
    posting.close(moderator, question, "Off topic")
    closing = last_step()
    posting.reopen(moderator, question)
    with pytest.raises(Stale, match="later step"):
        undoing.undo(moderator, [closing])
    undoing.undo(moderator, [last_step()])
    assert (fresh(question).state, fresh(question).close_reason) == ("closed", "Off topic")
    undoing.undo(moderator, [closing])
    assert (fresh(question).state, fresh(question).close_reason) == ("open", "")


def test_a_hidden_answer_and_comment_are_listed_and_come_back_as_they_were(desk, member, moderator, question):
    answer = posting.answer(member, question, "Use the link")
    comment = posting.comment(member, answer, "That worked")
    posting.accept(member, answer)
    posting.hide(moderator, comment)
    posting.hide(moderator, answer)
    listed = desk.get(reverse("review-history")).text
    assert "Use the link" in listed and "That worked" in listed
    desk.post(reverse("review-history"), {"action": list(Action.objects.values_list("pk", flat=True))})
    assert (fresh(answer).accepted, fresh(question).answer_count, fresh(comment).state) == (True, 1, "visible")


def test_a_member_s_own_deletion_is_no_step_and_an_undo_does_not_publish_it(member, moderator, question):
    posting.delete(member, question)
    assert not Action.objects.exists()
    posting.hide(moderator, question)
    undoing.undo(moderator, [last_step()])
    assert (fresh(question).state, fresh(question).removed_by_author) == ("deleted", True)


def test_an_erased_question_stays_erased_and_leaves_no_reason_behind(desk, member, moderator, question):
    posting.close(moderator, question, "It names zanzibar")
    posting.delete(moderator, question)
    posting.erase(member, question)
    with pytest.raises(Stale, match="erased"):
        undoing.undo(moderator, [last_step()])
    assert "zanzibar" not in str(list(PostChange.objects.values()))
    assert "(erased)" in desk.get(reverse("review-history")).text


def test_the_desk_s_undo_key_passes_over_a_hidden_post(desk, moderator, ask, question, original):
    decision = confirm(moderator, question, original)
    posting.hide(moderator, ask("Cheap watches"))
    assert desk.get(reverse("desk")).context["last_action"] == decision.action
