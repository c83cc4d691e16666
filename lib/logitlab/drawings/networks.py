"""The pictures of chapter 7. A live figure's function gives its still part and its moving part."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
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
#: The weights, a column for each unit, and the biases of the three units that make a fence.
FENCE_U, FENCE_B = np.array([[5.0, -5, 0], [3, 3, -6]]), np.full(3, -5.0)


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


def _five_mistakes(said: NDArray[Any], test: datasets.Dataset) -> NDArray[np.intp]:
    """The first images, of five different digits, whose oddness is not what was said."""
    wrong = np.flatnonzero(said != test.t % 2)
    _, first_of_its_digit = np.unique(test.t[wrong], return_index=True)
    return wrong[np.sort(first_of_its_digit)[:5]]


def _image(ax: Axes, pixels: Array, column: float, row: float, odd: bool) -> None:
    signed = pixels.reshape(8, 8) * (1 if odd else -1)
    extent = (column + 0.05, column + 0.95, row + 0.9, row)
    ax.imshow(signed, cmap=SIGNED, vmin=-1, vmax=1, extent=extent, interpolation="none")


def odd_and_even() -> Callable[[Axes], None]:
    """One image of each digit, and five that logistic regression puts in the wrong class."""
    train, test = datasets.digits().split(held_out=0.25, rng=0)
    said = logistic.fit(train.X, train.t % 2, l2=0.001).predict(test.X)
    shown = _five_mistakes(said, test)

    def typical(digit: int) -> Array:
        images: Array = train.X[train.t == digit]
        return np.array(images[np.linalg.norm(images - images.mean(axis=0), axis=1).argmin()])

    def draw(ax: Axes) -> None:
        for column, (even, odd, i) in enumerate(zip(EVEN, ODD, shown)):
            _image(ax, typical(even), column, 0, odd=False)
            _image(ax, typical(odd), column, 1.1, odd=True)
            _image(ax, test.X[i], column, 2.5, odd=test.t[i] % 2 == 1)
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


def _unit_line(ax: Axes, weights: Array, bias: float, **style: Any) -> None:
    """The line on which a unit's sum is zero, right across the plane of the fence."""
    x1 = np.array([-2.0, 2.0])
    ax.plot(x1, -(weights[0] * x1 + bias) / weights[1], **style)


def _fence_plane(ax: Axes) -> None:
    ax.set(xlim=(-2, 2), ylim=(-2, 2), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])


def three_units() -> Parts:
    """Three sigmoid units that fence in a triangle, each drawn as a map of its answers."""
    inputs = [(0, 0.6), (0, -0.6)]
    # The centre of each map, and half its side: the three units, and then the logit.
    maps = [(2.1, 1.4, 0.62), (2.1, 0, 0.62), (2.1, -1.4, 0.62), (4.75, 0, 0.95)]

    def forward(X: Array) -> tuple[Array, Array]:
        h = sigmoid(X @ FENCE_U + FENCE_B)
        return h, 3 - 6 * h.sum(axis=-1)

    def still(space: Axes, diagram: Axes) -> None:
        _fence_plane(space)
        first, second, points = plane(space, 61)
        h, z = forward(points)
        space.contourf(
            first, second, z.reshape(first.shape), [0, np.inf], colors=[ORANGE], alpha=0.3
        )
        for m, (weights, bias) in enumerate(zip(FENCE_U.T, FENCE_B), 1):
            _unit_line(space, weights, bias, color=GREEN, linewidth=1.2)
            x, y = 1.15 * weights / np.linalg.norm(weights)
            space.text(x, y, str(m), ha="center", va="center")
        greens = [np.array([to_rgba(GREEN, 0.7 * value) for value in unit]) for unit in h.T]
        colours = [*greens, SIGNED(0.5 + z / 12)]
        for (x, y, half), pixels in zip(maps, colours):
            square = (x - half, x + half, y - half, y + half)
            image = pixels.reshape(*first.shape, 4)
            diagram.imshow(image, extent=square, origin="lower", interpolation="none")
            corner = x - half, y - half
            diagram.add_patch(Rectangle(corner, 2 * half, 2 * half, fill=False, color=GREY, lw=0.7))
        for m, (x, y, half) in enumerate(maps[:3], 1):
            edges(diagram, inputs, [(x - half, y)])
            edges(diagram, [(x + half, y)], [(3.8, y / 3)])
            diagram.text(
                x - half - 0.06, y + (0.42 if y >= 0 else -0.3), f"$h_{m}$", ha="right", va="center"
            )
            diagram.text(3.3, 0.66 * y + (0.15 if y >= 0 else -0.35), "−6", ha="center")
        for n, place in enumerate(inputs, 1):
            node(diagram, place, f"$x_{n}$", BLUE, 28)
        diagram.text(4.75, 1.1, "logit $z$", ha="center")
        diagram.set(xlim=(-0.4, 5.8), ylim=(-2.1, 2.1))
        diagram.axis("off")

    def moving(space: Axes, diagram: Axes, x1: float, x2: float) -> str:
        h, z = forward(np.array([x1, x2]))
        space.plot(x1, x2, "o", color=INK, markersize=7)
        across, up, half = np.transpose(maps)
        diagram.plot(across + half * x1 / 2, up + half * x2 / 2, "o", color=INK, markersize=5)
        values = ", ".join(f"{value:.2f}" for value in h)
        return f"h = ({values}), so z = {z:.1f} and p = {sigmoid(z):.2f}.".replace("-", "−")

    return still, moving


def mend_the_fence() -> Parts:
    """Points to be fenced in, by moving the third unit's line and setting its output weight."""

    def logit(X: Array, weight: float, bias: float, vote: float) -> Array:
        h = sigmoid(X @ FENCE_U[:, :2] + FENCE_B[:2])
        return np.asarray(3 - 6 * h.sum(axis=-1) + vote * sigmoid(X @ [weight, -6] + bias))

    scattered = np.random.default_rng(0).uniform(-1.9, 1.9, (110, 2))
    wanted = logit(scattered, weight=2, bias=-7, vote=-6)
    clear = np.abs(wanted) > 1.5  # leave room for the boundary between the classes
    X, t = scattered[clear], (wanted[clear] > 0).astype(int)
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    outwards = np.column_stack([np.cos(angles), np.sin(angles)])
    rays = outwards[:, None] * np.linspace(0, 3, 301)[:, None]

    def still(ax: Axes) -> None:
        _fence_plane(ax)
        for weights, bias in zip(FENCE_U.T[:2], FENCE_B):
            _unit_line(ax, weights, bias, color=GREY, linewidth=0.8)
        scatter_classes(ax, X, t, size=5.5)

    def moving(ax: Axes, weight: int, bias: int, vote: int) -> str:
        # The origin is always inside, so the edge is where each ray from it first leaves.
        outside = logit(rays, weight, bias, vote) < 0
        outside[:, -1] = True
        edge = rays[np.arange(len(rays)), outside.argmax(axis=1)]
        ax.fill(*edge.T, color=ORANGE, alpha=0.25, linewidth=0, zorder=0)
        _unit_line(ax, np.array([weight, -6]), bias, color=GREEN, linewidth=2)
        ax.plot([0, 1], [bias / 6, (weight + bias) / 6], "o", color=GREEN)
        wrong = np.sum((logit(X, weight, bias, vote) > 0) != t)
        readout = f"a₃ = {weight}x₁ − 6x₂ − {-bias}. On the wrong side: {wrong} of {len(t)}."
        return readout.replace("-", "−")

    return still, moving


def folding_xor(U: Array, b: Array, V: Array, c: Array) -> Parts:
    """XOR before and after a hidden layer whose activation has some slope below zero."""
    bits, xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])

    def still(inputs: Axes, hidden: Axes) -> None:
        scatter_classes(inputs, bits, xor, size=9)
        inputs.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xticks=[0, 1], yticks=[0, 1])
        inputs.set_aspect("equal")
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
            ax.plot(*carried(mesh).T, color=colour, linewidth=0.7, snap=False)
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


def what_units_learnt(network: mlp.Network, test: datasets.Dataset) -> Callable[[Axes, Axes], None]:
    """The images on which each hidden unit votes most strongly, and its mean vote on each digit."""
    _, (V, _) = network.layers
    votes = mlp.forward(network, test.X)[1] * V.T
    ranked = np.argsort(votes, axis=0).T
    means = np.array([votes[test.t == digit].mean(axis=0) for digit in EVEN + ODD]).T
    places = np.append(np.arange(5), np.arange(5) + 5.6)
    floors = -12.0 * np.arange(len(V))  # far enough apart for the largest votes
    names = [f"unit {m + 1}" for m in range(len(V))]

    def draw(images: Axes, bars: Axes) -> None:
        for m, (order, name) in enumerate(zip(ranked, names)):
            for column in range(3):
                _image(images, test.X[order[column]], column, 1.15 * m, odd=False)
                _image(images, test.X[order[-1 - column]], column + 3.3, 1.15 * m, odd=True)
            images.text(-0.1, 1.15 * m + 0.45, name, ha="right", va="center")
        for middle, title in [(1.5, "surest of even"), (4.8, "surest of odd")]:
            images.text(middle, -0.2, title, ha="center")
        images.set(xlim=(-1.1, 6.3), ylim=(4.5, -0.6))
        images.axis("off")
        for floor, row, name in zip(floors, means, names):
            bars.bar(places, row, 0.75, bottom=floor, color=np.where(row > 0, ORANGE, BLUE))
            bars.axhline(floor, color=GREY, linewidth=0.8)
            bars.text(places[-1] + 0.8, floor, name, va="center")
        bars.axvline(places[4:6].mean(), color=GREY, linestyle=":", linewidth=1)
        bars.set_xticks(places, [str(digit) for digit in EVEN + ODD])
        bars.set_yticks(np.add.outer(floors, [-4, 0, 4]).ravel(), ["−4", "0", "4"] * len(V))
        bars.set(xlim=(-0.7, places[-1] + 0.7), xlabel="digit", ylabel="mean vote for odd")

    return draw


def learnt_features(network: mlp.Network, said: NDArray[Any], test: datasets.Dataset) -> Parts:
    """The hidden units' votes on five images, about which a flat model ``said`` the wrong thing."""
    shown = _five_mistakes(said, test)
    _, (V, _) = network.layers
    _, hidden, logits = mlp.forward(network, test.X[shown])
    votes = np.hstack([hidden * V.T, logits])
    units = len(V)
    places = np.append(np.arange(units), units + 0.4)

    def still(images: Axes, bars: Axes) -> None:
        for column, (i, z) in enumerate(zip(shown, logits[:, 0])):
            _image(images, test.X[i], column, 0, odd=test.t[i] % 2 == 1)
            for row, odd in [(1.75, said[i]), (2.75, z > 0)]:
                images.text(column + 0.5, row, "odd" if odd else "even", ha="center")
            images.text(column + 0.5, -0.2, str(test.t[i]), ha="center")
        for row, name in [(1.35, "logistic regression says"), (2.35, "the network says")]:
            images.text(2.5, row, name, ha="center", style="italic")
        images.set(xlim=(-0.1, 5.1), ylim=(3, -0.6))
        images.axis("off")
        limits = np.abs(V[:, 0])
        bars.bar(places[:-1], 2 * limits, 0.7, bottom=-limits, fill=False, edgecolor=GREY)
        bars.axhline(0, color=GREY, linewidth=0.8)
        bars.set_xticks(places, [*(str(m + 1) for m in range(units)), "total"])
        bars.set(xlim=(-0.6, units + 1), ylim=(-5.5, 5.5), xlabel="unit", ylabel="vote for odd")

    def moving(images: Axes, bars: Axes, image: int) -> str:
        row = votes[image]
        images.plot(image + np.array([0, 1, 1, 0, 0]), [-0.05, -0.05, 0.95, 0.95, -0.05], color=INK)
        bars.bar(places, row, 0.7, color=np.where(row > 0, ORANGE, BLUE))
        each = ", ".join(f"{vote:.1f}" for vote in row[:-1])
        return f"Votes {each}. With the bias, z = {row[-1]:.1f}.".replace("-", "−")

    return still, moving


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
