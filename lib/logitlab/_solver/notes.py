"""What a reader should know about a sound fit before reading its weights."""

import warnings

import numpy as np

from logitlab._checks import inputs
from logitlab._checks.inputs import Array, Indices, Names
from logitlab._checks.runs import Run

MOST_NAMED = 10  # columns in one note


def on_dependence(columns: Indices, names: Names) -> tuple[str, ...]:
    """A note, given as a warning too, if there are dependent ``columns``."""
    if not len(columns):
        return ()
    listed = ", ".join(inputs.column(j, names) for j in columns[:MOST_NAMED])
    rest = ", …" if len(columns) > MOST_NAMED else ""
    note = (
        "Dependent columns leave the weights not unique, though the fitted probabilities are. "
        f"Constant, or a combination of the others: column {listed}{rest}."
    )
    warnings.warn(note, stacklevel=3)
    return (note,)


def on_sgd(run: Run, z: Array, labels: Indices, l2: float) -> tuple[str, ...]:
    """Notes on a run of SGD that ended with the logits z for the classes after the first."""
    note = f"These are SGD's weights at epoch {run.epoch}, not a converged optimum."
    if l2 or (np.insert(z, 0, 0, axis=1).argmax(axis=1) != labels).any():
        return (note,)
    return (note, "The classes are separable, so no finite weights are best; add an L2 penalty.")


def why_no_errors(K: int, run: Run | None, remarks: tuple[str, ...]) -> str:
    """Why a logistic model of K classes has no standard errors."""
    if K > 2:
        why = f"they are given for two classes, and this model has {K}"
    elif run is not None:
        why = "SGD's weights are not the optimum; use logistic.fit"
    elif remarks:
        why = "the weights are not unique; drop the constant or dependent columns"
    else:
        why = (
            "they need a fit with l2=0, since a penalty biases the weights, and a Hessian that "
            "can be inverted, of at most 2,000 rows"
        )
    return f"There are no standard errors: {why}."
