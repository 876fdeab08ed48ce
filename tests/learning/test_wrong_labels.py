"""The gate's refusal, from the decisions to the version that serves."""

from itertools import product

import pytest
from django.contrib.auth.models import AnonymousUser

from similarity import indexing, versions
from similarity.suggestions import suggest
from tests.fixtures.model import add_questions, confirm
from training import runs
from training.fitting import fit
from training.learning.history import Part, part_of

THINGS = (
    "pump",
    "valve",
    "sensor",
    "hub",
    "timer",
    "hose",
    "nozzle",
    "filter",
    "battery",
    "sprinkler",
    "tank",
    "gauge",
)
TROUBLES = (
    *("is leaking water", "makes a loud noise", "froze in winter", "gets very hot", "smells bad", "is rusty"),
    *("was stolen", "was chewed by mice", "arrived broken", "needs cleaning", "fell off the wall", "is too heavy"),
    *("has no warranty", "was struck by lightning", "is full of ants", "faded in the sun", "has no manual"),
)


@pytest.mark.django_db(transaction=True, reset_sequences=True)  # Ids decide which questions are held out.
def test_a_version_that_learnt_from_a_batch_of_wrong_labels_does_not_go_live():
    subjects = [f"{thing} {trouble}" for thing, trouble in product(THINGS, TROUBLES)]
    originals = add_questions(*(f"The {subject}" for subject in subjects))
    duplicates = add_questions(*(f"Please help, my {subject}" for subject in subjects))
    # The gate can only judge by its own labels, so those are right. The rest name the same trouble with another thing.
    confirm(
        *(
            (duplicate, originals[n if part_of(duplicate.pk) == Part.GATE else n - len(TROUBLES)])
            for n, duplicate in enumerate(duplicates)
        )
    )
    indexing.catch_up()
    starter, run = versions.live_version(), runs.start_here(device="cpu")

    message = fit(run.pk, lambda progress: None)

    run.refresh_from_db()
    assert (run.version.kind, run.verdict, run.activated) == ("hybrid", "failed", False)
    assert message == f"{run.version} was not activated."
    assert suggest(AnonymousUser(), "My pump is leaking").model_version == starter.name
