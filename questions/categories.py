"""An admin's changes to the list of categories."""

from django.utils.translation import gettext as _

from questions import limits
from questions.changes import announce_change, forum_write
from questions.errors import Refused
from questions.models import Category


@forum_write()
def save(category: Category, name: str) -> None:
    """Adds a new category, or renames one."""
    name = limits.checked_text(" ".join(name.split()), _("The name"), 80)
    if Category.objects.filter(name__iexact=name).exclude(pk=category.pk).exists():
        raise Refused(_("There is a category of that name already."))
    category.name = name
    category.save()


@forum_write()
def remove(category: Category) -> None:
    """Its questions stay, with no category."""
    announce_change(category.questions.values_list("pk", flat=True))
    category.questions.update(category_origin="")
    category.delete()
