"""What the page draws: the rows, and a model's values over a grid that fills the picture."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, groupby, islice

import numpy as np

from logitlab import mlp
from logitlab.activations import softmax
from logitlab.playground.problem import Problem
from logitlab.playground.scores import class_logits, predictions
from logitlab.playground.settings import LETTERS, REACH
from logitlab.playground.shapes import Floats

SIDE = 61  # grid points along each axis of a map; a unit's small picture has every second one
CURVE = 241  # grid points along a curve
MOST_MARKS = 600
MOST_INPUTS_DRAWN = 27
MARGIN = 0.06  # of a column's range, left free at each end of its axis

_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HIGH = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Scene:
    """The part of the picture that training does not change."""

    #: "regions" or "heights" over two columns; "probabilities" or "curve" along one.
    kind: str
    axes: tuple[Axis, Axis]
    #: The target's range, if it is a quantity.
    target: Axis
    #: The names of all the classes, whose places in this list choose their colours and markers.
    classes: list[str]
    #: The marks: their places, their targets (a class's place, or a value) and whether held out.
    x: Floats
    y: Floats
    t: Floats
    held: np.ndarray
    #: How many rows there are, of which the marks may be a sample.
    rows: int
    #: The names of the columns that could be shown.
    offered: list[str]
    #: How many columns the model sees that the picture does not.
    unseen: int
    #: Whether the model works in standard units.
    standardised: bool


@dataclass(frozen=True, eq=False)
class Layer:
    """A column of the network's diagram."""

    names: list[str]
    #: How many units there are, of which the first are drawn.
    count: int
    #: Each unit's values over the coarser grid.
    tiles: list[Floats]
    #: For each unit, the weights that come into it, and its bias. The features have none.
    weights: list[list[float]]
    biases: list[float]


@dataclass(frozen=True, eq=False)
class Drawing:
    """The part of the picture that shows the model."""

    #: The place in the scene's ``classes`` of each class that the model knows.
    classes: list[int]
    #: Over the grid, row by row from the bottom. For regions, each class's logit less the best of
    #: the others; for probabilities, each class's; otherwise the one predicted value.
    surfaces: list[Floats]
    #: For each mark: the place of the class that the model gives it, or its predicted value.
    predicted: Floats
    layers: list[Layer]


class Canvas:
    """A problem's scene, with the features of its grid worked out once."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        train, held_out = problem.train, problem.held_out
        X, t = np.vstack([train.X, held_out.X]), np.concatenate([train.t, held_out.t])
        held = np.arange(len(t)) >= len(train.t)
        marked = np.arange(len(t))
        if len(t) > MOST_MARKS:
            marked = np.sort(np.random.default_rng(0).permutation(len(t))[:MOST_MARKS])
        self._shown = [train.feature_names.index(name) for name in problem.shown]
        self._marked = X[marked]

        if train.categorical:
            self._labels = problem.classes if problem.is_table else np.array(list(LETTERS))
            t = np.searchsorted(self._labels, t).astype(float)
            target = Axis("probability", -MARGIN, 1 + MARGIN)
            kind = "regions" if len(self._shown) == 2 else "probabilities"
        else:
            self._labels = np.array([])
            target = self._axis(train.target_name, t)
            kind = "heights" if len(self._shown) == 2 else "curve"
        axes = [self._axis(name, X[:, j]) for name, j in zip(problem.shown, self._shown)]
        if len(axes) == 2:
            y = X[:, self._shown[1]]
        else:
            y = t / max(1, len(self._labels) - 1) if train.categorical else t
        self.scene = Scene(
            kind=kind,
            axes=(axes[0], axes[1] if len(axes) == 2 else target),
            target=target,
            classes=[class_name(problem, label) for label in self._labels],
            x=X[marked, self._shown[0]],
            y=y[marked],
            t=t[marked],
            held=held[marked],
            rows=len(t),
            offered=list(problem.offered),
            unseen=X.shape[1] - len(axes),
            standardised=problem.is_table,
        )
        self._grid: Floats | None = None

    def _axis(self, name: str, values: Floats) -> Axis:
        if not self.problem.is_table:
            return Axis(name, -REACH * (1 + MARGIN), REACH * (1 + MARGIN))
        low, high = float(values.min()), float(values.max())
        room = MARGIN * (high - low) or 1
        return Axis(name, low - room, high + room)

    def reuse_grid(self, other: "Canvas") -> None:
        """The square's grid does not depend on the points, so a drag need not work it out again."""
        if (
            not (self.problem.is_table or other.problem.is_table)
            and self.scene.kind == other.scene.kind
            and self.problem.settings.features == other.problem.settings.features
        ):
            self._grid = other._grid

    def places(self) -> Floats:
        """The grid, as rows of the data's columns.

        A column that is not shown takes the value that least squares expects from those that are.
        The picture is then a flat slice through the thick of the data.
        """
        axes, X = self.scene.axes[: len(self._shown)], self.problem.train.X
        ticks = [np.linspace(a.low, a.high, SIDE if len(axes) == 2 else CURVE) for a in axes]
        grid = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, len(axes))
        rows = np.empty((len(grid), X.shape[1]))
        if self.scene.unseen:
            centre, scale = self.problem.units
            Z = (X - centre) / scale
            slopes = np.linalg.lstsq(Z[:, self._shown], Z)[0]
            rows = centre + scale * ((grid - centre[self._shown]) / scale[self._shown] @ slopes)
        rows[:, self._shown] = grid
        return rows

    @cached_property
    def _marked_features(self) -> Floats:
        return self.problem.phi(self._marked)

    @cached_property
    def _inputs(self) -> list[str]:
        return feature_names(self.problem)

    def draw(self, network: mlp.Network) -> Drawing:
        problem = self.problem
        if self._grid is None:
            self._grid = problem.phi(self.places())
        values = mlp.forward(network, self._grid)
        predicted = predictions(problem, mlp.forward(network, self._marked_features)[-1])
        if problem.train.categorical:
            predicted = np.searchsorted(self._labels, predicted).astype(float)
        return Drawing(
            np.searchsorted(self._labels, problem.classes).tolist(),
            self._surfaces(values[-1]),
            predicted,
            self._layers(network, values),
        )

    def _surfaces(self, z: Floats) -> list[Floats]:
        if not self.problem.train.categorical:
            return [predictions(self.problem, z)]
        z = class_logits(z)
        if self.scene.kind == "probabilities":
            return list(softmax(z).T.copy())
        logits = list(z.T.copy())
        return [
            own - np.maximum.reduce(logits[:k] + logits[k + 1 :]) for k, own in enumerate(logits)
        ]

    def _layers(self, network: mlp.Network, values: list[Floats]) -> list[Layer]:
        inputs = self._inputs
        layers = [
            Layer(inputs, values[0].shape[1], self._tiles(values[0][:, : len(inputs)]), [], [])
        ]
        for h, (W, b) in zip(values[1:], network.layers):
            names = [f"h{m + 1}".translate(_LOW) for m in range(len(b))]
            if h is values[-1]:
                names = output_names(self.problem)
            weights = W[: len(layers[-1].names)].T.tolist()
            layers.append(Layer(names, len(b), self._tiles(h), weights, b.tolist()))
        return layers

    def _tiles(self, values: Floats) -> list[Floats]:
        if len(self._shown) == 1:
            return list(values[::2].T.copy())
        coarse = values.reshape(SIDE, SIDE, -1)[::2, ::2]
        return list(coarse.reshape(-1, values.shape[1]).T.copy())


def feature_names(problem: Problem) -> list[str]:
    """The names of the features that are drawn, in the order of `Problem.phi`."""
    columns = problem.train.feature_names
    if problem.settings.features == "bumps":
        return [f"φ{m + 1}".translate(_LOW) for m in range(problem.learning[0].shape[1])]
    products = (
        product
        for degree in range(1, problem.settings.degree + 1)
        for product in combinations_with_replacement(columns, degree)
    )
    times = "·" if problem.is_table else ""
    return [
        times.join(_power(name, len(list(same))) for name, same in groupby(product))
        for product in islice(products, MOST_INPUTS_DRAWN)
    ]


def _power(name: str, exponent: int) -> str:
    return name if exponent == 1 else name + str(exponent).translate(_HIGH)


def output_names(problem: Problem) -> list[str]:
    """Whose logit, or what value, each output is."""
    if not problem.train.categorical:
        return [problem.train.target_name]
    labels = problem.classes[1:] if problem.output == "sigmoid" else problem.classes
    return [class_name(problem, label) for label in labels]


def class_name(problem: Problem, label: object) -> str:
    """A label that is a bare number says little without its column's name."""
    return str(label) if isinstance(label, str) else f"{problem.train.target_name} {label}"
