"""What a reader should know about a sound fit before reading its weights."""

import warnings

import numpy as np

from logitlab._checks.inputs import Array, Indices, Names
from logitlab._checks.runs import Run


def on_dependence(columns: Indices, names: Names) -> tuple[str, ...]:
    """A note, given as a warning too, if there are dependent ``columns``."""
    if not len(columns):
        return ()
    listed = ", ".join(repr(names[j]) if names else str(j) for j in columns[:10])
    note = (
        "Dependent columns leave the weights not unique, though the fitted probabilities are. "
        f"Constant, or a combination of the others: column {listed}{', …' * (len(columns) > 10)}."
    )
    warnings.warn(note, stacklevel=3)
    return (note,)


def on_sgd(run: Run, z: Array, labels: Indices, l2: float) -> tuple[str, ...]:
    """Notes on a run of SGD that ended with the logits z for the classes after the first."""
    note = f"These are SGD's weights at epoch {run.epoch}, not a converged optimum."
    if l2 or (np.insert(z, 0, 0, axis=1).argmax(axis=1) != labels).any():
        return (note,)
    return (note, "The classes are separable, so no finite weights are best; add an L2 penalty.")
