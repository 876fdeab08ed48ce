from benchmarks import data
from benchmarks.quality import scoring

FORUM = [
    {"id": "original"},
    {"id": "copy", "duplicate_of": "original"},
    {"id": "copy of copy", "duplicate_of": ["copy"]},
    {"id": "lonely"},
]


def test_a_suggested_duplicate_counts_as_its_original_and_unmarked_queries_are_not_counted():
    queries = [{"duplicate_of": ["original"]}, {"duplicate_of": ["lonely"]}, {"duplicate_of": []}]
    rankings = [[("lonely", 0.9), ("copy of copy", 0.8)], [], [("lonely", 0.7)]]
    outcomes = scoring.judge(FORUM, queries, rankings)
    assert (outcomes.hits(1).tolist(), outcomes.hits(5).tolist()) == ([0, 0], [1, 0])
    assert scoring.with_new_originals(FORUM, queries).tolist() == [False, True]


def test_the_queue_counts_only_the_hundred_highest_scores():
    right, unmarked = {"duplicate_of": ["lonely"]}, {"duplicate_of": []}
    queries = [right] * 50 + [unmarked] * 70 + [right] * 30
    outcomes = scoring.judge(FORUM, queries, [[("lonely", score)] for score in range(150)])
    assert scoring.queue_precision(outcomes).startswith("30 (")


def test_a_replayed_forum_holds_nothing_from_the_future():
    answers = [{"created": "2020-01-02T00:00Z"}, {"created": "2020-01-09T00:00Z"}]
    records = [
        {"id": "a", "created": "2020-01-01T00:00Z", "answers": answers, "duplicate_of": "c"},
        {"id": "b", "created": "2020-01-03T00:00Z", "duplicate_of": "a"},
        {"id": "c", "created": "2020-01-04T00:00Z"},
    ]
    assert data.replayable(records) == [1]
    (stood,) = data.as_it_stood(records, 1)
    assert (stood["id"], stood["answers"], stood["duplicate_of"]) == ("a", answers[:1], [])
