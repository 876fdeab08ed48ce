"""Keeps what is slow to compute and the same for every seed, under a digest of everything that it depends on."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str, inputs: Any) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{name}-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]}"

    def arrays(self, name: str, inputs: Any, compute: Callable[[], Arrays]) -> Arrays:
        path = self.path(name, inputs).with_suffix(".npz")
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=self.folder) as drafts:
                np.savez(draft := Path(drafts, path.name), allow_pickle=False, **compute())
                draft.replace(path)
        with np.load(path, allow_pickle=False) as saved:
            return dict(saved)
