from django.urls import path, re_path

from questions.api import converters, errors, posts, reference, review, sources  # noqa: F401 (registers `text`)

SOURCE_QUESTION = "sources/<text:source>/questions/<text:source_id>/"

urlpatterns = [
    path("questions/", posts.QuestionsView.as_view(), name="api-questions"),
    path("questions/<int:id>/", posts.QuestionView.as_view(), name="api-question"),
    path("categories/", posts.CategoriesView.as_view(), name="api-categories"),
    path("questions/<int:id>/answers/", posts.AnswersView.as_view(), name="api-answers"),
    path("answers/<int:id>/", posts.AnswerView.as_view(), name="api-answer"),
    path(SOURCE_QUESTION, sources.SourceQuestionView.as_view(), name="api-source-question"),
    path(f"{SOURCE_QUESTION}answers/<text:answer_id>/", sources.SourceAnswerView.as_view(), name="api-source-answer"),
    path("review/", review.QueueView.as_view(), name="api-queue"),
    path("review/<int:id>/decision/", review.SettleView.as_view(), name="api-settle"),
    path("decisions/", review.DecisionsView.as_view(), name="api-decisions"),
    path("decisions/<int:id>/", review.DecisionView.as_view(), name="api-decision"),
    path("decisions/<int:id>/undo/", review.UndoView.as_view(), name="api-undo"),
    path("schema/", reference.SchemaView.as_view(), name="api-schema"),
    path("docs/", reference.docs, name="api-docs"),
    # Last of all the API's routes, so that a wrong path gets the API's error and not a page.
    re_path(r"^", errors.unknown_path),
]
