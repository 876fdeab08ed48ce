from questions import posting
from questions.changes import announce_revision, forum_write, latest_change
from questions.models import PendingWork, Question


def test_a_posted_question_is_after_every_earlier_change(member):
    posting.ask(member, "How do I reset my password?")
    cursor = latest_change()
    second = posting.ask(member, "How do I change my email address?")
    assert list(Question.objects.filter(change_number__gt=cursor)) == [second]


def test_an_import_does_not_cancel_a_waiting_scan(member):
    question = posting.ask(member, "How do I reset my password?")
    with forum_write():
        announce_revision([question.pk], scan=False)
    assert PendingWork.objects.get().scan
