"""Serves the linear SVM that names a question's category from its unit sentence vector."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True, eq=False)
class Categorizer:
    category_ids: np.ndarray  # at least two
    weights: np.ndarray  # a row for each category
    biases: np.ndarray
    # How far the best category must lead the second to be proposed. Infinite: never sure enough.
    least_lead: float = np.inf

    def predict(self, vectors: np.ndarray) -> np.ndarray:
        """The likeliest category of each row, however unsure."""
        return self.category_ids[self._scores(vectors).argmax(axis=-1)]

    def leads(self, vectors: np.ndarray) -> np.ndarray:
        """How far the likeliest category of each row is ahead of the second."""
        scores = np.sort(self._scores(vectors), axis=-1)
        return scores[..., -1] - scores[..., -2]

    def propose(self, vector: np.ndarray) -> int | None:
        return int(self.predict(vector)) if self.leads(vector) >= self.least_lead else None

    def _scores(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.weights.T + self.biases

    def save(self, path: Path | str) -> None:
        with open(path, "wb") as file:
            np.savez(file, ids=self.category_ids, weights=self.weights, biases=self.biases, least_lead=self.least_lead)

    @classmethod
    def load(cls, path: Path | str) -> "Categorizer":
        with np.load(path, allow_pickle=False) as saved:
            return cls(saved["ids"], saved["weights"], saved["biases"], float(saved["least_lead"]))
