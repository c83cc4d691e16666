"""The pictures of chapter 8. A live figure's function gives its still part and its moving part."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np
from matplotlib.axes import Axes

from logitlab import mlp, optimize
from logitlab.activations import sigmoid
from logitlab.drawings.networks import Array, Parts, Place, edges, node, shade_logit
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


def _on_first_lines(ax: Axes, numbers: Array, form: str) -> None:
    for j, m in np.ndindex(2, 2):
        # Beside a level line, which would pass for a minus sign; clear of where the others cross.
        place = (1, 1.18 * ROWS[j]) if j == m else (0.6, 0.4 * ROWS[j])
        _write(ax, place, numbers.item(j, m), form, boxed=True)


def _on_second_lines(ax: Axes, numbers: Array, form: str) -> None:
    for row, number in zip(ROWS, numbers):
        _write(ax, (4.1, row / 2), number, form, boxed=True)


def backprop_by_hand() -> Parts:
    """The small network's values and derivatives, revealed in nine stages."""
    values = mlp.forward(TOY, TOY_X)
    (dU, d), (dV, (e,)) = mlp.backward(TOY, values, TOY_T)
    a, h, z = TOY_X[0] @ TOY_U, values[1][0], values[2].item()
    p, slope = sigmoid(z), 1 - h**2
    stages = [
        "The input is x = (1, 2), and the weights are on the lines.",
        f"Weighted sums: a₁ = 0.5 × 1 − 0.5 × 2 = {a[0]:g}, and a₂ = {a[1]:g}.",
        f"Activations: h₁ = tanh({a[0]:g}) = {h[0]:.2f}, and h₂ = {h[1]:.2f}.",
        f"The logit is z = 2h₁ + h₂ = {z:.2f}, so p = {p:.2f} and the loss is {-np.log(p):.2f}.",
        f"Turn back. The output error is e = p − t = {e:.2f}.",
        "Each output weight's derivative is its hidden value h times e.",
        "Each hidden value's derivative is its output weight times e.",
        f"Multiply by the slopes 1 − h², {slope[0]:.2f} and {slope[1]:.2f}, "
        f"to get d = ({d[0]:.2f}, {d[1]:.2f}).",
        "Each first-layer weight's derivative is its input x times d. That is all six.",
    ]
    columns = at_x, at_a, at_h, at_z = 0, 2, 3.2, 5
    slopes_by = [rf"$\partial\ell/\partial {letter}$" for letter in "ahz"]

    def still(ahead: Axes, back: Axes) -> None:
        for ax, colour, title, heads in [
            (ahead, BLUE, "forwards: values →", ["$x$", "$a$", "$h$", "$z$"]),
            (back, ORANGE, "← backwards: derivatives of the loss", ["", *slopes_by]),
        ]:
            ax.set(xlim=(-0.5, 5.5), ylim=(-1.5, 1.9), title=title)
            ax.axis("off")
            for row in ROWS:
                ax.plot([at_a, *columns], [-row, row, row, row, 0], color=GREY, linewidth=1)
                node(ax, (at_x, row), "", GREY if ax is back else colour, 37)
                node(ax, (at_a, row), "", colour, 37)
                node(ax, (at_h, row), "", colour, 37)
            node(ax, (at_z, 0), "", colour, 37)
            for column, head in zip(columns, heads):
                ax.text(column, 1.55, head, ha="center")
        for row, number in zip(ROWS, TOY_X[0]):
            _write(ahead, (at_x, row), number, "g")
        _on_first_lines(ahead, TOY_U, "g")
        _on_second_lines(ahead, TOY_V, "g")

    def moving(ahead: Axes, back: Axes, stage: int) -> str:
        for first_stage, ax, column, numbers in [
            (1, ahead, at_a, a),
            (2, ahead, at_h, h),
            (3, ahead, at_z, np.array([z])),
            (4, back, at_z, np.array([e])),
            (6, back, at_h, TOY_V * e),
            (7, back, at_a, d),
        ]:
            if stage >= first_stage:
                for row, number in zip([0] if column == at_z else ROWS, numbers):
                    _write(ax, (column, row), number)
        if stage >= 5:
            _on_second_lines(back, dV[:, 0], ".2f")
        if stage >= 8:
            _on_first_lines(back, dU, ".2f")
        return stages[stage].replace("-0", "−0")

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


def backprop_chain(ax: Axes) -> None:
    """The values of the forward pass, above the errors of the backward pass."""

    def label(x: float, y: float, text: str, colour: str = INK) -> None:
        ax.text(x, y, text, color=colour, ha="center", va="center")

    ax.set(xlim=(-0.35, 5.35), ylim=(-1.75, 1.25))
    ax.axis("off")
    for n, (name, size) in enumerate(zip(["x", "a", "h", "z", "o", r"\ell"], "DMMKK1")):
        node(ax, (n, 0.3), f"${name}$", BLUE, 29)
        label(n, 1.08, f"${size}$", GREY)
    for n, name in enumerate(["$U, b$", "$f$", "$V, c$", "", "$t$"]):
        arrow(ax, (n + 0.29, 0.3), (0.42, 0), BLUE)
        label(n + 0.5, 0.68, name)
    for n, name in enumerate(["$d$", "$Ve$", "$e$"], 1):
        node(ax, (n, -0.7), name, ORANGE, 29)
        ax.plot([n, n], [0.3, -0.7], ":", color=GREY, linewidth=1)
    ax.plot([5, 5], [0.3, -0.7], color=ORANGE, linewidth=1.6)
    for tail, length, name in [(5, 1.71, "$o - t$"), (2.71, 0.42, "$V$"), (1.71, 0.42, "$f'(a)$")]:
        arrow(ax, (tail, -0.7), (-length, 0), ORANGE)
        label(tail - length / 2, -1.12, name)
    label(1, -1.55, r"for $U$: $x\,d^\top$")
    label(3, -1.55, r"for $V$: $h\,e^\top$")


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
