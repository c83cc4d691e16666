"""A checked derivation: it displays itself, and its formulas can be run."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..language.chains import Record, chains_of
from ..language.syntax import text_of
from ..second import as_function
from . import index
from .labels import label_of
from .notebook_output import bundle, prose_in_tex
from .presentation import Presentation


class Derivation:
    """Made by `Scope.derive`, or loaded from the index by `result`."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.name: str = record["name"]
        self.title: str = record["title"]
        self.label = label_of(record)
        self.statement = r",\quad ".join(
            tex + prose_in_tex(words and f" {words}")
            for tex, words in Presentation(record).statements()
        )
        self._bundle = bundle(record)

    def __repr__(self) -> str:
        return self._bundle["text/plain"]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._bundle

    def function(self, side: str = "right", part: int = 0) -> Callable[..., np.ndarray]:
        """One end of a chain, as a function of NumPy arrays passed by name."""
        if side not in ("left", "right"):
            raise ValueError('side is "left" or "right"')
        if "lines" not in self.record:
            raise ValueError(f'"{self.name}" is stated in prose, so it has no formula to run')
        chains = chains_of(self.record)
        if part not in range(-len(chains), len(chains)):
            raise ValueError(f"part takes the number of a chain, from 0 to {len(chains) - 1}")
        chain = chains[part]
        tree = chain.start if side == "left" else chain.end
        return as_function(self.record.get("scope", {}), text_of(tree))


def result(name: str) -> Derivation:
    """A result from earlier in this notebook, or from the book's index."""
    return Derivation(index.find(name))
