from collections.abc import Callable
from dataclasses import dataclass

STAGES = ("read", "fine_tune", "encode", "word2vec", "categorizer", "replay", "network", "gate", "index")


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0
    loss: float | None = None
    message: str = ""


Report = Callable[[Progress], None]
