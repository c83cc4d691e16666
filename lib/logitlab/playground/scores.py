"""How well a model does on some rows, beside a baseline that looks at no column."""

from dataclasses import dataclass

import numpy as np

from logitlab import mlp
from logitlab.datasets import Dataset
from logitlab.losses import OUTPUTS
from logitlab.playground.problem import Problem
from logitlab.playground.shapes import Floats


@dataclass(frozen=True, eq=False)
class Score:
    rows: int
    #: The mean loss, in the target's own units, without any penalty.
    loss: float
    #: The share of rows classified rightly or, for a quantity, the root of the mean squared error.
    plainly: float


@dataclass(frozen=True, eq=False)
class Scores:
    training: Score
    held_out: Score | None
    #: On the held-out rows or, if there are none, on the training rows. So is the confusion matrix.
    baseline: Score
    #: A row for each true class, a column for each predicted one. Empty for a quantity.
    confusion: list[list[int]]
    #: The baseline's loss on the training rows.
    ignorance: float


def class_logits(z: Floats) -> Floats:
    """A logit for every class. A sigmoid's one output is the second class's, against 0."""
    return z if z.shape[1] > 1 else np.column_stack([np.zeros(len(z)), z])


def predictions(problem: Problem, z: Floats) -> np.ndarray:
    """Labels, or values in the target's units, from a network's last layer."""
    if problem.train.categorical:
        return problem.classes[class_logits(z).argmax(axis=1)]
    centre, scale = problem.target_units
    return centre + scale * z[:, 0]


def judge(problem: Problem, network: mlp.Network) -> Scores:
    exam = problem.examination
    rows, coded = (problem.examined, exam) if exam else (problem.train, problem.learning)
    baseline, confusion = _baseline(problem), []
    if rows.categorical:
        guessed = predictions(problem, mlp.forward(network, coded[0])[-1])
        truth, guess = rows.t[:, None] == problem.classes, guessed[:, None] == problem.classes
        confusion = (truth.T.astype(int) @ guess).tolist()
    return Scores(
        _score(problem, network, problem.train, problem.learning),
        _score(problem, network, rows, coded) if exam else None,
        _score(problem, baseline, rows, coded),
        confusion,
        _score(problem, baseline, problem.train, problem.learning).loss,
    )


def _baseline(problem: Problem) -> mlp.Network:
    """The best model with no weights: it gives the training rows' class shares, or their mean."""
    Phi, T = problem.learning
    bias = T.mean(axis=0)
    if problem.output != "identity":
        bias = np.log(bias / (1 - bias) if problem.output == "sigmoid" else bias)
    return mlp.Network([(np.zeros((Phi.shape[1], len(bias))), bias)], output=problem.output)


def _score(
    problem: Problem, network: mlp.Network, rows: Dataset, coded: tuple[Floats, Floats]
) -> Score:
    z = mlp.forward(network, coded[0])[-1]
    guessed = predictions(problem, z)
    if rows.categorical:
        plainly = np.mean(guessed == rows.t)
    else:
        plainly = np.sqrt(np.mean((guessed - rows.t) ** 2))
    loss = OUTPUTS[problem.output].loss(z, coded[1]) * problem.target_units[1] ** 2
    return Score(len(z), loss, float(plainly))
