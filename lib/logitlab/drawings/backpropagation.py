"""The pictures of chapter 8. A live figure's function gives its still part and its moving part."""

from collections.abc import Callable, Iterable
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from logitlab import mlp, optimize
from logitlab.activations import sigmoid
from logitlab.drawings.networks import Array, Parts, Place, edges, node, shade_logit
from logitlab.drawings.strokes import parted
from logitlab.figures import BLUE, GREY, INK, ORANGE, PAPER, arrow, scatter_classes

# The small network of the worked example, and its one example.
TOY_U, TOY_V = np.array([[0.5, 1.0], [-0.5, 0.5]]), np.array([2.0, 1.0])
TOY = mlp.Network([(TOY_U, np.zeros(2)), (TOY_V[:, None], np.zeros(1))], "tanh", "sigmoid")
TOY_X, TOY_T = np.array([[1.0, 2.0]]), np.ones(1)
#: Where each of its weights is in ``TOY.theta``.
WEIGHTS = {"U₁₁": 0, "U₁₂": 1, "U₂₁": 2, "U₂₂": 3, "V₁": 6, "V₂": 7}
#: The heights at which the first and second unit of a layer are drawn.
ROWS = (1, -1)


def toy_loss(weight: int, change: float) -> float:
    """The small network's loss, after a change in one of its ``WEIGHTS``."""
    theta = TOY.theta
    theta[weight] += change
    return mlp.loss(TOY.at(theta), TOY_X, TOY_T)


def nudge_a_weight() -> Parts:
    """The small network's loss against one of its weights."""
    changes = np.linspace(-1, 1, 41)
    curves = {i: [toy_loss(i, change) for change in changes] for i in WEIGHTS.values()}
    slopes, start = mlp.gradient(TOY, TOY_X, TOY_T), toy_loss(0, 0)
    inputs, hidden, output = [(0, y) for y in ROWS], [(2, y) for y in ROWS], [(4, 0)]
    lines = dict(zip(WEIGHTS.values(), [*product(inputs, hidden), *product(hidden, output)]))

    def still(curve: Axes, diagram: Axes) -> None:
        curve.set(xlim=(-1.08, 1.08), ylim=(0, 1.6), xticks=[-1, -0.5, 0, 0.5, 1])
        curve.set(xlabel="change in the weight", ylabel="loss")
        curve.plot(0, start, "o", color=INK, markersize=4, zorder=3)
        edges(diagram, inputs, hidden)
        edges(diagram, hidden, output)
        for place, name in zip(inputs + hidden + output, ["x_1", "x_2", "h_1", "h_2", "z"]):
            node(diagram, place, f"${name}$", BLUE, 30)
        diagram.set(xlim=(-0.8, 4.8), ylim=(-1.7, 1.7))
        diagram.axis("off")

    def moving(curve: Axes, diagram: Axes, weight: int, change: float) -> str:
        loss, (tail, head) = toy_loss(weight, change), lines[weight]
        curve.plot(changes, curves[weight], color=BLUE)
        curve.plot(changes, start + slopes[weight] * changes, "--", color=GREY, linewidth=1.2)
        curve.plot(change, loss, "o", color=ORANGE, zorder=4)
        edges(diagram, [tail], [head], color=ORANGE, linewidth=4)
        readout = f"The loss goes from {start:.3f} to {loss:.3f}. "
        return readout + f"Slope at the start: {slopes[weight]:.2f}.".replace("-", "−")

    return still, moving


def _write(ax: Axes, place: Place, value: float, form: str = ".2f", boxed: bool = False) -> None:
    box = {"facecolor": PAPER, "edgecolor": "none", "pad": 1.5} if boxed else None
    text = f"{value:{form}}".replace("-", "−")
    ax.text(*place, text, ha="center", va="center", fontsize=10, bbox=box, zorder=5)


#: The centre of each quantity's box in the worked example. A weight's box lies on its line.
BOXES = {
    "x1": (-0.25, 1.2), "x2": (-0.25, -1.2),
    "U11": (1.25, 1.8), "U21": (1.25, 0.6), "U12": (1.25, -0.6), "U22": (1.25, -1.8),
    "a1": (2.4, 1.2), "a2": (2.4, -1.2), "h1": (3.45, 1.2), "h2": (3.45, -1.2),
    "V1": (4.5, 1.2), "V2": (4.5, -1.2), "z": (5.3, 0.0),
}  # fmt: skip
WIDE, TALL = 0.86, 0.42  # half of a box: the value is above the centre, and the derivative below


def _half_box(name: str) -> tuple[Rectangle, Place]:
    """The half that holds a value, or for a name such as ``dh1`` its derivative, and its middle."""
    x, y = BOXES[name.removeprefix("d")]
    if name.startswith("x"):  # an input needs no derivative
        return Rectangle((x - TALL / 2, y - TALL / 2), TALL, TALL), (x, y)
    bottom = y - TALL if name.startswith("d") else y
    return Rectangle((x - WIDE / 2, bottom), WIDE, TALL), (x, bottom + TALL / 2)


def _fill_in(ax: Axes, numbers: dict[str, float], form: str = ".2f") -> None:
    for name, number in numbers.items():
        half, middle = _half_box(name)
        half.set(color=ORANGE if name.startswith("d") else BLUE, alpha=0.25, linewidth=0)
        ax.add_patch(half)
        _write(ax, middle, number, form)


def backprop_by_hand() -> Parts:
    """The small network's values and derivatives, revealed in nine stages."""
    values = mlp.forward(TOY, TOY_X)
    (dU, d), (dV, (e,)) = mlp.backward(TOY, values, TOY_T)
    a, h, z = TOY_X[0] @ TOY_U, values[1][0], values[2].item()
    p, slope, dh = sigmoid(z), 1 - h**2, TOY_V * e

    def named(letter: str, numbers: Array) -> dict[str, float]:
        return {
            letter + "".join(str(i + 1) for i in index): number
            for index, number in np.ndenumerate(numbers)
        }

    # What each stage finds, the halves that its sentence uses, and the sentence.
    stages: list[tuple[dict[str, float], str, str]] = [
        ({}, "", "The inputs x and the weights U and V are given."),
        (named("a", a), "x1 x2 U11 U21", f"Weighted sums: a₁ = 0.5 × 1 − 0.5 × 2 = {a[0]:g}."),
        (named("h", h), "a1", f"Hidden values: h₁ = tanh({a[0]:g}) = {h[0]:.2f}."),
        ({"z": z}, "h1 h2 V1 V2", f"The logit is z = 2h₁ + h₂ = {z:.2f}, so p = {p:.2f}."),
        ({"dz": e}, "z", f"Turn back. The output error is p − t = {p:.2f} − 1 = {e:.2f}."),
        (
            named("dV", dV[:, 0]),
            "h1 dz",
            f"Value × error: {h[0]:.2f} × ({e:.2f}) = {dV[0, 0]:.2f}.",
        ),
        (named("dh", dh), "V1 dz", f"Weight × error: 2 × ({e:.2f}) = {dh[0]:.2f}."),
        (named("da", d), "dh1", f"Through the slope: {slope[0]:.2f} × ({dh[0]:.2f}) = {d[0]:.2f}."),
        (named("dU", dU), "x2 da1", f"Value × error again: 2 × ({d[0]:.2f}) = {dU[1, 0]:.2f}."),
    ]
    routes = [f"x{j} U{j}{m} a{m}" for j, m in product("12", "12")] + ["a1 h1 V1", "a2 h2 V2"]

    def still(ax: Axes) -> None:
        ax.set(xlim=(-0.5, 5.8), ylim=(-2.3, 2.75))
        ax.axis("off")
        for route in routes:
            for (x0, y0), (x1, y1) in pairwise(BOXES[name] for name in route.split()):
                edge = x0 + (TALL if x0 == BOXES["x1"][0] else WIDE) / 2
                ax.plot([edge, x1 - WIDE / 2], [y0, y1], color=GREY, linewidth=1.2)
        for side in ROWS:
            (x0, y0), (x1, _) = BOXES["V1"], BOXES["z"]
            ax.plot([x0 + WIDE / 2, x1], [side * y0, side * TALL], color=GREY, linewidth=1.2)
        for name, (x, y) in BOXES.items():
            if not name.startswith("x"):
                corner = x - WIDE / 2, y - TALL
                ax.add_patch(Rectangle(corner, WIDE, 2 * TALL, fill=False, color=GREY, lw=0.7))
        for letter, x in {name[0]: x for name, (x, _) in BOXES.items()}.items():
            ax.text(x, 2.45, f"${letter}$", ha="center")
        _fill_in(ax, named("x", TOY_X[0]) | named("U", TOY_U) | named("V", TOY_V), "g")

    def moving(ax: Axes, stage: int) -> str:
        for found, _, _ in stages[: stage + 1]:
            _fill_in(ax, found)
        _, used, sentence = stages[stage]
        for name in used.split():
            half, _ = _half_box(name)
            half.set(fill=False, color=INK, linewidth=2, zorder=4)
            ax.add_patch(half)
        if stage >= 2:
            for row, number in zip(ROWS, slope):
                ax.text(2.92, 1.88 * row, f"slope {number:.2f}", ha="center", va="center", size=10)
        return sentence.replace("-", "−")

    return still, moving


def errors_add_up() -> Parts:
    """The errors of three softmax outputs, on their way back to one hidden unit."""
    weights, p = np.array([2, 1, -1]), np.array([0.5, 0.3, 0.2])
    unit, outputs = np.zeros(2), np.array([[4, 1.5], [4, 0], [4, -1.5]])
    labels = [(1.7, 1.2), (2.3, 0.25), (1.7, -1.2)]

    def still(ax: Axes) -> None:
        node(ax, (0, 0), "", INK, 44)
        ax.text(0, 0.65, r"$\partial\ell/\partial h$", ha="center")
        ax.text(4, 2.1, "error $p - t$", ha="center")
        for k, ((x, y), chance) in enumerate(zip(outputs, p), 1):
            node(ax, (x, y), "", INK, 37)
            ax.text(x + 0.55, y, f"class {k}\n$p = {chance:g}$", va="center", fontsize=10)
        ax.set(xlim=(-0.7, 5.7), ylim=(-2.1, 2.5))
        ax.axis("off")

    def moving(ax: Axes, truth: int) -> str:
        errors = p - np.eye(3)[truth]
        shares = weights * errors
        for place, label, weight, error, share in zip(outputs, labels, weights, errors, shares):
            way, colour = unit - place, ORANGE if share > 0 else BLUE
            arrow(ax, place + 0.12 * way, 0.74 * way, colour, linewidth=1 + 3 * abs(share))
            _write(ax, tuple(place), error, ".1f")
            factor = f"{error:.1f}" if error > 0 else f"({error:.1f})"
            product_shown = f"{weight} × {factor}".replace("-", "−")
            ax.text(*label, product_shown, ha="center", va="center", fontsize=10)
        _write(ax, (0, 0), shares.sum(), ".1f")
        terms = " + ".join(f"{share:.1f}" for share in shares).replace("+ -", "- ")
        better = "lower" if shares.sum() > 0 else "higher"
        return f"{terms} = {shares.sum():.1f}, so a {better} h would do better.".replace("-", "−")

    return still, moving


def two_layers_back(weights: list[Array], slopes: list[Array], error: Array) -> Parts:
    """An output's error on its way back through two hidden layers of two units each."""
    columns = [np.array([(x, y) for y in ROWS], dtype=float) for x in (0, 3)]
    columns.append(np.array([(5.6, 0)]))
    errors = [error]
    for matrix, slope in zip(weights[::-1], slopes[::-1]):
        errors.insert(0, slope * (matrix @ errors[0]))

    def still(ax: Axes) -> None:
        for column, title in zip(columns, ["layer 1", "layer 2", "output"]):
            ax.text(column[0, 0], 2.15, title, ha="center")
            for x, y in column:
                node(ax, (x, y), "", INK, 36)
        for matrix, slope, tails, heads in zip(weights, slopes, columns, columns[1:]):
            edges(ax, tails.tolist(), heads.tolist())
            for (m, n), weight in np.ndenumerate(matrix):
                x, y = 0.68 * tails[m] + 0.32 * heads[n]
                level = tails[m, 1] == heads[n, 1]  # such a line would pass for a minus sign
                _write(ax, (x, 1.27 * y if level else y), weight, "g", boxed=True)
            for (x, y), value in zip(tails, slope):
                ax.text(x, 1.7 * y, f"slope {value:g}", ha="center", va="center", fontsize=10)
        _write(ax, tuple(columns[-1][0]), error[0], ".1f")
        ax.set(xlim=(-0.8, 6.3), ylim=(-2, 2.5))
        ax.axis("off")

    def moving(ax: Axes, found: int) -> str:
        units = [(layer, m) for layer in (1, 0) for m in range(2)][:found]
        if not units:
            return f"The output's error is {error[0]:g}."
        for layer, m in units:
            _write(ax, tuple(columns[layer][m]), errors[layer][m], ".1f")
        for source in columns[layer + 1]:
            way = columns[layer][m] - source
            arrow(ax, source + 0.16 * way, 0.68 * way, ORANGE, linewidth=2)
        arriving = " + ".join(
            f"{weight:g} × " + (f"{d:.1f}" if d > 0 else f"({d:.1f})")
            for weight, d in zip(weights[layer][m], errors[layer + 1])
        )
        return f"{slopes[layer][m]:g} × ({arriving}) = {errors[layer][m]:.1f}".replace("-", "−")

    return still, moving


def misread(images: Array, labels: Array, guesses: Array) -> Callable[[Axes], None]:
    """Every digit that was guessed wrongly, over its label and the guess."""
    wrong = np.flatnonzero(guesses != labels)
    wrong = wrong[np.argsort(labels[wrong], kind="stable")]
    across, pitch = 7, 1.45

    def draw(ax: Axes) -> None:
        for n, i in enumerate(wrong):
            left, top = n % across, pitch * (n // across)
            square = (left + 0.05, left + 0.95, top + 0.9, top)
            pixels = images[i].reshape(8, 8)
            ax.imshow(pixels, cmap="Greys", vmin=0, vmax=1, extent=square, interpolation="none")
            ax.text(left + 0.5, top + 1.12, f"{labels[i]}→{guesses[i]}", ha="center", va="center")
        ax.set(xlim=(0, across), ylim=(top + pitch, -0.05))
        ax.axis("off")

    return draw


def race_for_the_gradient(sizes: list[int]) -> Parts:
    """The derivatives that nudging and backpropagation have found, for the same work.

    Work is counted in multiplications along the lines: one for each weight in a run, and on the
    way back one for its derivative and, except in the first layer, one to pass the error on.
    """
    columns = [[(x, (n - 1) / 2 - i) for i in range(n)] for x, n in enumerate(sizes)]
    layers = [np.array([*product(*pair)], dtype=float) for pair in pairwise(columns)]
    lines = np.concatenate(layers[::-1])  # from the last layer to the first, for both methods
    run = len(lines)
    by_nudging = run * (2 + np.arange(run))  # the first run only finds the loss to compare with
    cost_back = np.where(lines[:, 0, 0] > 0, 2, 1)
    by_backprop = run + np.cumsum(cost_back)

    def draw(ax: Axes, some: Array, colour: str, width: float) -> None:
        ax.plot(parted(some[..., 0]), parted(some[..., 1]), color=colour, linewidth=width)

    def still(nudging: Axes, backprop: Axes) -> None:
        for ax, title in [(nudging, "nudge each weight"), (backprop, "send the error back")]:
            draw(ax, lines, GREY, 0.5)
            ax.plot(*np.concatenate(columns).T, "o", ms=15, mfc=PAPER, mec=INK, zorder=3)
            reach = max(sizes) / 2
            ax.set(xlim=(-0.25, len(sizes) - 0.75), ylim=(-reach, reach), title=title)
            ax.axis("off")

    def moving(nudging: Axes, backprop: Axes, work: int) -> str:
        counts = []
        for ax, price in [(nudging, by_nudging), (backprop, by_backprop)]:
            counts.append(np.sum(price <= work))
            if work <= run:  # both begin with the same run forwards
                draw(ax, np.concatenate(layers)[:work], BLUE, 1.4)
            elif counts[-1]:
                draw(ax, lines[price <= work], ORANGE, 2.2)
        return f"Of {run} derivatives, nudging has {counts[0]} and backpropagation has {counts[1]}."

    return still, moving


def training_run(widths: Iterable[int], activations: Iterable[str]) -> Parts:
    """A run of SGD on four clouds at the corners of XOR, for each width and activation."""
    corners = np.tile([[-1, -1], [-1, 1], [1, -1], [1, 1]], (30, 1))
    X = corners + 0.35 * np.random.default_rng(0).normal(size=corners.shape)
    t = (corners[:, 0] != corners[:, 1]).astype(int)
    runs = {
        (M, f): mlp.train(
            mlp.initialise([2, M, 1], f, "sigmoid"), X, t, rate=0.3, epochs=300, batch_size=20
        )
        for M, f in product(widths, activations)
    }

    def still(inputs: Axes, curve: Axes) -> None:
        scatter_classes(inputs, X, t, size=4)
        inputs.set(xlim=(-2.4, 2.4), ylim=(-2.4, 2.4), xlabel="$x_1$", ylabel="$x_2$")
        curve.axhline(np.log(2), color=GREY, linestyle=":", linewidth=1)
        curve.set_xscale("symlog", linthresh=1, linscale=0.3)
        curve.set_xticks([0, 1, 10, 100, 300], ["0", "1", "10", "100", "300"])
        curve.set(xlim=(0, 330), ylim=(0, 1.1), xlabel="epoch", ylabel="loss")

    def moving(inputs: Axes, curve: Axes, epoch: int, units: int, f: str) -> str:
        network, run = runs[units, f]
        now = network.at(run.thetas[epoch])
        grid = 91 if (units, f) == (2, "relu") else 29  # that boundary runs along a crease
        shade_logit(inputs, lambda points: mlp.logits(now, points), grid)
        curve.plot(run.losses, color=BLUE, linewidth=1.3)
        curve.plot(epoch, run.losses[epoch], "o", color=ORANGE, zorder=3, clip_on=False)
        wrong = np.sum((now(X)[:, 0] > 0.5) != t)
        return f"Loss {run.losses[epoch]:.2f}. On the wrong side: {wrong} of {len(t)}."

    return still, moving


def patience(training: Array, held_out: Array) -> Parts:
    """The two losses of a run, and where early stopping would end it."""

    def still(whole: Axes, close: Axes) -> None:
        whole.plot(training, "--", color=BLUE, linewidth=1.3)
        whole.text(250, 0.45, "training")
        whole.text(170, 1.95, "held out")
        for ax in (whole, close):
            ax.plot(held_out, color=ORANGE, linewidth=1.3)
        whole.set(xlim=(0, 400), ylim=(0, 2.5), xlabel="epoch", ylabel="loss")
        close.set(xlim=(0, 90), ylim=(1.05, 1.25), yticks=np.linspace(1.05, 1.25, 5))
        close.set(xlabel="epoch", ylabel="held-out loss, magnified")

    def moving(whole: Axes, close: Axes, patience: int) -> str:
        best = end = 0
        while end - best < patience and end + 1 < len(held_out):
            end += 1
            best = end if held_out[end] < held_out[best] else best
        for ax in (whole, close):
            ax.axvspan(end, 400, color=GREY, alpha=0.2, linewidth=0)
            ax.plot(best, held_out[best], "o", color=INK)
        return (
            f"Stops at epoch {end} and keeps epoch {best}, with held-out loss {held_out[best]:.3f}."
        )

    return still, moving


def difference_step(
    network: mlp.Network, X: Array, T: Array, claimed: Array
) -> Callable[[Axes], None]:
    """How far central differences are from a claimed gradient in U, and from a faulty one."""
    (U, b), (V, c) = network.layers
    row = slice(24, 32)  # the weights from one row of pixels are enough to show the shape
    sizes = np.logspace(-13, -1, 25)

    def loss_of_row(weights: Array) -> float:
        changed = np.vstack([U[: row.start], weights, U[row.stop :]])
        return mlp.loss(mlp.Network([(changed, b), (V, c)]), X, T)

    estimates = np.array([optimize.numerical_gradient(loss_of_row, U[row], size) for size in sizes])
    no_slope = X.T @ ((network(X) - T) / len(X) @ V.T)

    def draw(ax: Axes) -> None:
        for gradient, style, colour in [(claimed, "o-", BLUE), (no_slope, "--", ORANGE)]:
            gaps = np.abs(estimates - gradient[row]).max(axis=(1, 2))
            ax.loglog(sizes, gaps, style, color=colour, markersize=3.5)
        ax.text(1e-7, 0.3, "slope of tanh forgotten", ha="center")
        ax.text(2e-13, 3e-10, "rounding")
        ax.text(4e-4, 1e-11, r"error $\propto \varepsilon^2$")
        ax.set(ylim=(1e-12, 10), xlabel=r"step $\varepsilon$", ylabel="largest gap")
        ax.set(xticks=[1e-13, 1e-9, 1e-5, 1e-1], yticks=[1e-12, 1e-8, 1e-4, 1])
        ax.minorticks_off()

    return draw
