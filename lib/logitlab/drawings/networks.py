"""The pictures of chapter 7. A live figure's function gives its still part and its moving part."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab import datasets, logistic, mlp
from logitlab.activations import ACTIVATIONS, sigmoid
from logitlab.drawings.strokes import parted
from logitlab.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    PURPLE,
    SIGNED,
    plane,
    scatter_classes,
    shade_classes,
)

Array = NDArray[np.float64]
Place = tuple[float, float]
Parts = tuple[Callable[..., None], Callable[..., str]]

#: Each activation's name in a legend, its colour and its dashes.
STYLES = {
    "sigmoid": ("sigmoid", BLUE, "-"),
    "tanh": ("tanh", ORANGE, "--"),
    "relu": ("ReLU", GREEN, "-."),
}
EVEN, ODD = (0, 2, 4, 6, 8), (1, 3, 5, 7, 9)


def node(
    ax: Axes, place: Place, text: str, colour: str, size: float = 24, shape: str = "o"
) -> None:
    """One labelled unit of a network's diagram."""
    ax.plot(*place, shape, ms=size, mfc=PAPER, mec=colour, mew=1.6, zorder=3)
    ax.text(*place, text, ha="center", va="center", zorder=4)


def edges(ax: Axes, tails: Sequence[Place], heads: Sequence[Place], **style: Any) -> None:
    """A line from every tail to every head."""
    style = {"color": GREY, "linewidth": 0.7, **style}
    for (x0, y0), (x1, y1) in product(tails, heads):
        ax.plot([x0, x1], [y0, y1], **style)


def shade_logit(ax: Axes, logit: Callable[[Array], Array], n: int) -> None:
    """Tint the two classes that an N × 1 logit chooses, and draw the boundary between them."""
    first, second, points = plane(ax, n)
    z = logit(points)
    shade_classes(ax, lambda _: np.column_stack([0 * z, z]), n=n)
    if z.min() < 0 < z.max():
        ax.contour(first, second, z.reshape(first.shape), [0], colors=[INK], linewidths=1.2)


def odd_and_even() -> Callable[[Axes], None]:
    """One image of each digit, and five that logistic regression puts in the wrong class."""
    train, test = datasets.digits().split(held_out=0.25, rng=0)
    said = logistic.fit(train.X, train.t % 2, l2=0.001).predict(test.X)
    wrong = np.flatnonzero(said != test.t % 2)
    _, first_of_its_digit = np.unique(test.t[wrong], return_index=True)
    shown = wrong[np.sort(first_of_its_digit)[:5]]

    def typical(digit: int) -> Array:
        images: Array = train.X[train.t == digit]
        return np.array(images[np.linalg.norm(images - images.mean(axis=0), axis=1).argmin()])

    def image(ax: Axes, pixels: Array, column: int, row: float, odd: bool) -> None:
        signed = pixels.reshape(8, 8) * (1 if odd else -1)
        extent = (column + 0.05, column + 0.95, row + 0.9, row)
        ax.imshow(signed, cmap=SIGNED, vmin=-1, vmax=1, extent=extent, interpolation="none")

    def draw(ax: Axes) -> None:
        for column, (even, odd, i) in enumerate(zip(EVEN, ODD, shown)):
            image(ax, typical(even), column, 0, odd=False)
            image(ax, typical(odd), column, 1.1, odd=True)
            image(ax, test.X[i], column, 2.5, odd=test.t[i] % 2 == 1)
            ax.text(column + 0.5, 3.7, "“odd”" if said[i] else "“even”", ha="center", va="center")
        for row, name in [(0.45, "even"), (1.55, "odd"), (2.95, "wrong")]:
            ax.text(-0.1, row, name, ha="right", va="center")
        ax.plot([-1, 5], [2.25, 2.25], color=GREY, linewidth=0.6)
        ax.set(xlim=(-1.1, 5), ylim=(3.9, -0.05))
        ax.axis("off")

    return draw


def network_diagram(ax: Axes) -> None:
    """Three inputs, four hidden units and two outputs, with their biases."""
    inputs = [(0.0, 2.6 - 0.9 * n) for n in range(3)]
    hidden = [(2.0, 3.05 - 0.9 * n) for n in range(4)]
    outputs = [(4.0, 2.15 - 0.9 * n) for n in range(2)]
    for column, letter, title, colour in [
        (inputs, "x", "input", BLUE),
        (hidden, "h", "hidden", GREEN),
        (outputs, "z", "output", ORANGE),
    ]:
        ax.text(column[0][0], 3.7, title, ha="center")
        for n, place in enumerate(column, 1):
            node(ax, place, f"${letter}_{n}$", colour)
    for tails, heads, one in [(inputs, hidden, (0, -0.1)), (hidden, outputs, (2, -0.55))]:
        edges(ax, tails, heads)
        edges(ax, tails[:1], heads[:1], color=INK, linewidth=1.8)
        edges(ax, [one], heads, linestyle="--", linewidth=1)
        node(ax, one, "1", GREY, size=20, shape="s")
    labels = [(0.9, 3, "U_{11}"), (3.15, 2.78, "V_{11}"), (1, -0.25, "b"), (3.15, 0.05, "c")]
    for x, y, name in labels:
        ax.text(x, y, f"${name}$", ha="center")
    ax.set(xlim=(-0.5, 4.6), ylim=(-1, 4))
    ax.axis("off")


def three_units() -> Parts:
    """A network whose three sigmoid units fence in a triangle, and its values at one input."""
    angles = np.radians([30, 150, 270])
    outwards = np.array([np.cos(angles), np.sin(angles)])  # a column for each unit
    distance, steepness = 0.8, 6
    inputs, hidden, output = [(0, 0.6), (0, -0.6)], [(2, 1.1), (2, 0), (2, -1.1)], (4, 0)
    size = 34

    def forward(X: Array) -> tuple[Array, Array]:
        h = sigmoid(steepness * (X @ outwards - distance))
        return h, 3 - 6 * h.sum(axis=-1)

    def still(space: Axes, diagram: Axes) -> None:
        space.set(xlim=(-2, 2), ylim=(-2, 2), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
        space.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        first, second, points = plane(space, 61)
        z = forward(points)[1].reshape(first.shape)
        space.contourf(first, second, z, [0, np.inf], colors=[ORANGE], alpha=0.3)
        for m, normal in enumerate(outwards.T, 1):
            foot, along = distance * normal, np.array([-normal[1], normal[0]])
            space.plot(*np.transpose([foot - 3 * along, foot + 3 * along]), color=GREEN, lw=1.2)
            x, y = foot + 0.3 * normal
            space.text(x, y, str(m), ha="center", va="center")
        edges(diagram, inputs, hidden)
        edges(diagram, hidden, [output])
        for column, letter, colour in [(inputs, "x", BLUE), (hidden, "h", GREEN)]:
            for n, place in enumerate(column, 1):
                node(diagram, place, f"${letter}_{n}$", colour, size)
        node(diagram, output, "$p$", ORANGE, size)
        for _, y in hidden:
            diagram.text(3.05, y / 2 + (0.1 if y >= 0 else -0.28), "−6", ha="center")
        diagram.set(xlim=(-0.6, 4.6), ylim=(-1.6, 1.6))
        diagram.axis("off")

    def moving(space: Axes, diagram: Axes, x1: float, x2: float) -> str:
        h, z = forward(np.array([x1, x2]))
        space.plot(x1, x2, "o", color=BLUE, markersize=7)
        for place, value, colour in zip(
            [*hidden, output], [*h, sigmoid(z)], [GREEN] * 3 + [ORANGE]
        ):
            filled = round(size * float(value) ** 0.5)  # its area shows the value
            diagram.plot(*place, "o", color=colour, ms=filled, mew=0, alpha=0.55, zorder=3.5)
        values = ", ".join(f"{value:.2f}" for value in h)
        return f"h = ({values}), so z = {z:.1f} and p = {sigmoid(z):.2f}.".replace("-", "−")

    return still, moving


def folding_xor(U: Array, b: Array, V: Array, c: Array) -> Parts:
    """XOR before and after a hidden layer whose activation has some slope below zero."""
    bits, xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])

    def still(inputs: Axes, hidden: Axes) -> None:
        scatter_classes(inputs, bits, xor, size=9)
        inputs.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xticks=[0, 1], yticks=[0, 1])
        hidden.set(xlim=(-0.6, 2.6), ylim=(-1.4, 1.4), xticks=[0, 1, 2], yticks=[-1, 0, 1])
        _name_the_planes(inputs, hidden)
        shade_logit(hidden, lambda H: H @ V + c, 60)

    def moving(inputs: Axes, hidden: Axes, slope: float) -> str:
        def layer(X: NDArray[Any]) -> Array:
            a = X @ U + b
            return np.where(a > 0, a, slope * a)

        shade_classes(inputs, lambda X: np.insert(layer(X) @ V + c, 0, 0, axis=1), n=41)
        H = layer(bits)
        hidden.plot(*H[[0, 1, 3]].T, color=GREY, linestyle="--", linewidth=1)
        scatter_classes(hidden, H, xor, size=9)
        margins = (H @ V + c)[:, 0] * (2 * xor - 1)
        right = np.sum(margins.round(9) > 0)  # a point on the boundary does not count
        readout = f"(0, 0) goes to h = (0, {H[0, 1]:z.2f}). Classified correctly: {right} of 4."
        return readout.replace("-", "−")

    return still, moving


def _name_the_planes(inputs: Axes, hidden: Axes) -> None:
    inputs.set(xlabel="$x_1$", ylabel="$x_2$", title="inputs")
    hidden.set(xlabel="$h_1$", ylabel="$h_2$", title="hidden values")


def bending_the_plane(start: mlp.Network, thetas: Array, X: Array, t: Array) -> Parts:
    """Two arcs and a square mesh, carried through two tanh units at each step of training."""
    reach = 1.1
    lines, along = np.meshgrid(*(np.linspace(-reach, reach, n) for n in (21, 25)), indexing="ij")
    upright = np.column_stack([parted(lines), parted(along)])

    def draw_sheet(ax: Axes, carried: Callable[[Array], Array]) -> None:
        for mesh, colour in [(upright, GREEN), (upright[:, ::-1], PURPLE)]:
            ax.plot(*carried(mesh).T, color=colour, linewidth=0.5, alpha=0.85, snap=False)
        for label, colour in enumerate([BLUE, ORANGE]):
            ax.plot(*carried(X[t == label]).T, color=colour, linewidth=1.6)
        scatter_classes(ax, carried(X), t, size=5.5)

    def draw_boundary(ax: Axes, logit: Callable[[Array], Array]) -> None:
        first, second, points = plane(ax, 36)
        z = logit(points).reshape(first.shape)
        if z.min() < 0 < z.max():
            ax.contour(first, second, z, [0], colors=[INK], linewidths=1.6, zorder=3)

    def still(inputs: Axes, hidden: Axes) -> None:
        _name_the_planes(inputs, hidden)
        for ax in (inputs, hidden):
            ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
            ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        draw_sheet(inputs, lambda points: points)

    def moving(inputs: Axes, hidden: Axes, step: int) -> str:
        now = start.at(thetas[step])
        (U, b), (V, c) = now.layers
        draw_sheet(hidden, lambda points: np.tanh(points @ U + b))
        draw_boundary(inputs, lambda points: mlp.logits(now, points))
        draw_boundary(hidden, lambda H: H @ V + c)
        wrong = np.sum((mlp.logits(now, X)[:, 0] > 0) != t)
        return f"Loss {mlp.loss(now, X, t):.2f}. On the wrong side: {wrong} of {len(t)}."

    return still, moving


def three_activations(values: Axes, slopes: Axes) -> None:
    """The sigmoid, tanh and the ReLU, and their slopes."""
    a = np.linspace(-4, 4, 161)
    for name, (label, colour, dashes) in STYLES.items():
        f, slope = ACTIVATIONS[name]
        at_a_corner = (name == "relu") & np.isclose(a, 0)
        values.plot(a, f(a), dashes, color=colour, label=label)
        slopes.plot(a, np.where(at_a_corner, np.nan, slope(f(a))), dashes, color=colour)
    values.legend(loc="upper left")
    values.set(ylim=(-1.2, 2.2), yticks=[-1, 0, 1, 2], ylabel="value $f(a)$")
    slopes.set(ylim=(-0.05, 1.1), yticks=[0, 0.25, 0.5, 0.75, 1], ylabel="slope $f'(a)$")
    for ax in (values, slopes):
        ax.set(xlim=(-4, 4), xlabel="$a$")


def learnt_features(network: mlp.Network, digits: datasets.Dataset) -> Callable[..., None]:
    """Each hidden unit's weights, its mean vote on each digit, and the total of the votes."""
    (U, _), (V, _) = network.layers
    _, hidden, logits = mlp.forward(network, digits.X)
    votes = np.hstack([hidden * V.T, logits])
    means = np.array([votes[digits.t == digit].mean(axis=0) for digit in EVEN + ODD])
    towards_odd = U * np.sign(V.T)
    places, units = np.r_[0:5, 5.6:10:1], len(V)
    baselines = np.append(-11.0 * np.arange(units), -11 * units - 5)  # the total's bars are longer
    reach = np.abs(U).max()

    def draw(ax: Axes, squares: Axes) -> None:
        style: dict[str, Any] = {"cmap": SIGNED, "vmin": -reach, "vmax": reach}
        for m, weights in enumerate(towards_odd.T):
            left, top = 9 * (m % 2), 10 * (m // 2)
            square = (left, left + 8, top + 8, top)
            squares.imshow(weights.reshape(8, 8), extent=square, interpolation="none", **style)
            squares.text(left + 4, top - 0.4, f"weights of unit {m + 1}", ha="center")
        squares.set(xlim=(-0.3, 17.3), ylim=(18.3, -1.6))
        squares.axis("off")
        for baseline, row in zip(baselines, means.T):
            ax.plot([-0.5, 10.1], [baseline] * 2, color=GREY, linewidth=0.6)
            ax.bar(places, row, 0.7, bottom=baseline, color=np.where(row > 0, ORANGE, BLUE))
        ax.axhline(baselines[-2] - 6, color=INK, linewidth=1)
        ax.set_xticks(places, [str(digit) for digit in EVEN + ODD])
        ax.set_yticks(baselines, [*(f"unit {m + 1}" for m in range(units)), "total"])
        for x, heading in [(places[2], "even"), (places[7], "odd")]:
            ax.text(x, 6.5, heading, ha="center")
        ax.set(xlabel="digit", xlim=(-0.7, 10.2), ylim=(baselines[-1] - 10, 10))

    return draw


def gradient_and_depth(nudge_sizes: Callable[[str, float], Sequence[float]]) -> Parts:
    """The size of a nudge after each layer, for each activation, at one scale of the weights."""

    def still(ax: Axes) -> None:
        ax.axhline(0, color=GREY, linewidth=0.8)
        powers = [-10, 0, 10, 20]
        ax.set(xlim=(0, 20), ylim=(-16, 21), xticks=range(0, 21, 5))
        ax.set(xlabel="layers passed", ylabel="size of the nudge")
        ax.set_yticks(powers, [f"$10^{{{power}}}$" if power else "1" for power in powers])
        for label, colour, dashes in STYLES.values():
            ax.plot([], [], dashes, color=colour, label=label)
        ax.legend(loc="upper left")

    def moving(ax: Axes, scale: float) -> str:
        factors = []
        for name, (label, colour, dashes) in STYLES.items():
            sizes = nudge_sizes(name, scale)
            ax.plot(np.log10(sizes), dashes, color=colour)
            factors.append(f"{label} × {sizes[-1] ** (1 / (len(sizes) - 1)):.2f}")
        return f"Average factor for one layer: {', '.join(factors)}."

    return still, moving
