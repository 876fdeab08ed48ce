"""What the papers set and report."""

from training.papers.metrics import HEADINGS, Measures

# The hybrid paper's batch size and longest question, in tokens.
SIZES = {"semeval": (64, 40), "quora": (128, 20)}


def _row(*figures: float) -> Measures:
    return dict(zip(HEADINGS, figures, strict=False))


# As printed. The hybrid paper's precision and recall fit its accuracy only when swapped.
_SEMEVAL_HYBRID = {
    "paper's hybrid, 200d": _row(83.57, 70.39, 78.10, 74.04, 78.37, 91.97, 86.23),
    "paper's hybrid, 300d": _row(83.43, 76.82, 68.32, 72.32, 78.38, 92.01, 86.23),
}
_QUORA_HYBRID = {
    "paper's hybrid, 200d": _row(87.55, 73.68, 88.69, 80.49),
    "paper's hybrid, 300d": _row(87.79, 71.87, 91.24, 80.41),
}
_ROWS = {
    ("test2016", "hybrid"): _SEMEVAL_HYBRID,
    ("test2016", "hybrid-paper"): _SEMEVAL_HYBRID,
    ("test2016", "blstm"): {
        "paper's BLSTM, 200d": _row(74.14, 53.22, 63.27, 57.81, 73.86, 87.08, 80.51),
        "paper's BLSTM, 300d": _row(76.00, 57.94, 65.85, 61.64, 71.27, 88.02, 76.75),
    },
    ("test", "hybrid"): _QUORA_HYBRID,
    ("test", "hybrid-paper"): _QUORA_HYBRID,
    ("test", "blstm"): {
        "paper's BLSTM, 200d": _row(78.92, 65.01, 71.84, 68.25),
        "paper's BLSTM, 300d": _row(79.40, 68.17, 76.72, 72.19),
    },
    ("test", "siamese"): {"article's LSTM": _row(81.26, 70.85, 78.74, 74.59)},
    ("test", "cnn"): {"article's CNN": _row(79.11, 68.94, 73.16, 70.98)},
    ("test", "jaccard"): {"article's baseline": _row(66.57, 51.51, 72.97, 60.39)},
}
_FOR_ANY_SYSTEM = {"test2017": {"the task's winner": {"map": 47.22}}}


def published_rows(part: str, system: str) -> dict[str, Measures]:
    """Quora's test part is "test"; SemEval's are named by year."""
    return _ROWS.get((part, system), {}) | _FOR_ANY_SYSTEM.get(part, {})
