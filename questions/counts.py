from questions.changes import announce_change, forum_write
from questions.models.posts import Answer, Question, ReplyState


@forum_write()
def recount_answers(question_id: int) -> None:
    count = Answer.objects.filter(question_id=question_id, state=ReplyState.VISIBLE).count()
    Question.objects.filter(pk=question_id).update(answer_count=count)
    announce_change([question_id])
