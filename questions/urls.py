from django.urls import path, register_converter
from django.urls.converters import StringConverter

from questions.accounts import views as accounts
from questions.views import actions, lists, reading, writing


class QuestionsOrAnswers(StringConverter):
    regex = "questions|answers"


class AnyPosts(StringConverter):
    regex = "questions|answers|comments"


register_converter(QuestionsOrAnswers, "posts")
register_converter(AnyPosts, "any_posts")

urlpatterns = [
    path("", lists.questions, name="home"),
    path("topics/", lists.topics, name="topics"),
    path("categories/<int:category_id>/", lists.questions, name="category"),
    path("tags/<int:tag_id>/", lists.questions, name="tag"),
    path("ask/", writing.ask, name="ask"),
    path("preview/", writing.preview, name="preview"),
    path("questions/<int:pk>/", reading.question, name="question"),
    path("questions/<int:pk>/answer/", writing.answer, name="write-answer"),
    path("questions/<int:pk>/edit/", writing.edit_question, name="edit-question"),
    path("questions/<int:pk>/close/", actions.close, name="close-question"),
    path("questions/<int:pk>/reopen/", actions.reopen, name="reopen-question"),
    path("answers/<int:pk>/", reading.answer, name="answer"),
    path("answers/<int:pk>/edit/", writing.edit_answer, name="edit-answer"),
    path("answers/<int:pk>/accept/", actions.accept, name="accept-answer"),
    path("comments/<int:pk>/edit/", writing.edit_comment, name="edit-comment"),
    path("<posts:kind>/<int:pk>/history/", reading.history, name="post-history"),
    path("<posts:kind>/<int:pk>/comment/", writing.comment, name="write-comment"),
    path("<posts:kind>/<int:pk>/vote/", actions.vote, name="vote"),
    path("<any_posts:kind>/<int:pk>/delete/", actions.change_state, {"change": "delete"}, name="delete-post"),
    path("<any_posts:kind>/<int:pk>/hide/", actions.change_state, {"change": "hide"}, name="hide-post"),
    path("<any_posts:kind>/<int:pk>/restore/", actions.change_state, {"change": "restore"}, name="restore-post"),
    path("<any_posts:kind>/<int:pk>/erase/", actions.erase, name="erase-post"),
    path("accounts/", accounts.account, name="account"),
    path("accounts/posts/", accounts.my_posts, name="my-posts"),
    path("accounts/delete/", accounts.delete_account, name="delete-account"),
    path("accounts/first-admin/<slug:token>/", accounts.create_first_admin, name="first-admin"),
    path("members/<int:pk>/", accounts.profile, name="member"),
    path("manage/members/", accounts.member_list, name="members"),
    path("manage/members/add/", accounts.add_member, name="add-member"),
    path("manage/members/<int:pk>/role/", accounts.set_role, name="set-role"),
    path("manage/members/<int:pk>/suspend/", accounts.suspend, name="suspend"),
    path("manage/members/<int:pk>/password-link/", accounts.password_link, name="password-link"),
    path("manage/categories/", lists.manage_categories, name="categories"),
    path("manage/categories/<int:pk>/", lists.change_category, name="change-category"),
]
