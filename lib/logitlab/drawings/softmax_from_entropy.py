"""The drawings of the chapter that derives softmax. Most functions give `still` and `moving`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from logitlab import maxent
from logitlab.activations import sigmoid, softplus
from logitlab.drawings.flight_record import with_minus_signs
from logitlab.drawings.flights import stacked
from logitlab.figures import BLUE, GREY, INK, ORANGE, scatter_classes

Array = NDArray[np.float64]
Labels = NDArray[Any]
Drawing = tuple[Callable[..., None], Callable[..., str]]

OUTCOMES = ["no damage", "damage"]
TEMPERATURES = {"xlim": (51, 83), "xlabel": "temperature (°F)"}


def _totals(p: Array, x: Array) -> str:
    return f"Expected damaged flights {p.sum():.2f}, with total temperature {p @ x:.1f}."


def _entropy_and_totals(p: Array, x: Array) -> str:
    H = maxent.entropy(np.column_stack([p, 1 - p])).mean()
    return f"H = {H:.4f}. {_totals(p, x)}"


def _name_outcomes(ax: Axes) -> None:
    """A legend above the axes, from two marks that are drawn nowhere."""
    scatter_classes(ax, np.full((2, 2), np.nan), [0, 1], OUTCOMES, size=6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2)


def forecast_with_a_hump(x: Array, t: Labels, hump: float) -> Callable[[Any], Array]:
    """A hump at this temperature, on a ramp that is set so that both totals balance."""
    height, width, rounds = 0.5, 2.5, 200
    A, ramp = np.column_stack([np.ones(len(x)), x]), np.zeros(2)

    def forecast(degrees: Any) -> Array:
        bump = height * np.exp(-(((degrees - hump) / width) ** 2))
        return np.asarray(np.clip(ramp[0] + ramp[1] * degrees + bump, 0, 1))

    correction = np.linalg.pinv(A)
    for _ in range(rounds):  # clipping spoils each correction a little, so repeat it
        ramp += correction @ (t - forecast(x))
    return forecast


def balanced_forecasts(x: Array, t: Labels) -> Drawing:
    """The flights, and one of the many curves that meet their two totals."""
    degrees = np.linspace(51, 83, 129)

    def still(ax: Axes) -> None:
        _name_outcomes(ax)
        scatter_classes(ax, stacked(x, t, clear=0.05), t, size=5.5)
        ax.set(ylim=(-0.2, 1.15), yticks=[0, 0.5, 1], ylabel="probability of damage")
        ax.set(**TEMPERATURES)

    def moving(ax: Axes, hump: float) -> str:
        forecast = forecast_with_a_hump(x, t, hump)
        ax.plot(degrees, forecast(degrees), color=INK)
        ax.plot(hump, forecast(hump), "o", color=INK)
        return _entropy_and_totals(forecast(x), x)

    return still, moving


def forgetting_flights(x: Array, t: Labels, tables: Mapping[int, Array]) -> Drawing:
    """Each flight's probability and logit, after each number of trades that `tables` holds."""
    largest_logit = 5

    def still(chances: Axes, logits: Axes) -> None:
        _name_outcomes(chances)
        chances.set(ylim=(-0.06, 1.06), yticks=[0, 0.5, 1], ylabel="probability of damage")
        logits.axhline(0, color=GREY, linewidth=0.8)
        logits.set(ylim=(-largest_logit - 0.4, largest_logit + 0.4), ylabel="logit")
        logits.set_yticks([-largest_logit, 0, largest_logit], ["≤ −5", "0", "≥ 5"])
        for ax in (chances, logits):
            ax.set(**TEMPERATURES)

    def moving(chances: Axes, logits: Axes, trades: int) -> str:
        p = tables[trades]
        with np.errstate(divide="ignore"):
            z = np.clip(np.log(p / (1 - p)), -largest_logit, largest_logit)
        scatter_classes(chances, np.column_stack([x, p]), t, size=6.5)
        scatter_classes(logits, np.column_stack([x, z]), t, size=6.5)
        return _entropy_and_totals(p, x)

    return still, moving


def one_trade() -> Drawing:
    """Three flights' probabilities as weights on a beam, which no trade tips."""
    x = np.array([53, 67, 81])

    def chances(middle: float) -> Array:
        return np.array([0.9 - middle / 2, middle, 0.45 - middle / 2])

    def still(ax: Axes) -> None:
        ax.plot([50, 84], [0, 0], color=INK)
        ax.plot(np.average(x, weights=chances(0)), -0.045, "^", color=INK, markersize=10)
        ax.set(xlim=(48, 86), ylim=(-0.09, 1), xticks=x, yticks=[0, 0.5, 1])
        ax.set(xlabel="temperature (°F)", ylabel="probability of damage")

    def moving(ax: Axes, middle: float) -> str:
        p = chances(middle)
        ax.bar(x, p, width=4, color=BLUE)
        H = maxent.entropy(np.column_stack([p, 1 - p])).mean()
        return f"H = {H:.3f}. The count stays {p.sum():.2f}, and the total {p @ x:.2f}."

    return still, moving


def arch_height(z: Any) -> Array:
    """The entropy of a coin whose logit is z."""
    return np.asarray(softplus(z) - z * sigmoid(z))


def arch_and_sigmoid() -> Drawing:
    """The place on the arch of entropy whose slope is −z, and the curve that such places trace."""
    logits, run, leftmost = np.linspace(-7, 7, 85), np.array([-0.16, 0.16]), -4

    def still(arch: Axes, curve: Axes) -> None:
        arch.plot(sigmoid(logits), arch_height(logits), color=BLUE)
        arch.set(xlim=(-0.04, 1.04), ylim=(0, 0.8), xticks=[0, 0.5, 1])
        arch.set(xlabel="probability $p$", ylabel="entropy $h$")
        curve.set(xlim=(-4.3, 4.3), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
        curve.set(xlabel="$z$, minus the slope", ylabel="probability $p$")

    def moving(arch: Axes, curve: Axes, z: float) -> str:
        p, top, so_far = float(sigmoid(z)), float(arch_height(z)), np.linspace(leftmost, z, 41)
        arch.plot([p, p], [0, top], ":", color=GREY, linewidth=1.2)
        arch.plot(p + run, top - z * run, color=ORANGE, linewidth=1.4)
        arch.plot(p, top, "o", color=ORANGE)
        curve.plot(so_far, sigmoid(so_far), color=INK)
        curve.plot(z, p, "o", color=ORANGE)
        return with_minus_signs(f"The arch has slope {-z:z.2f} at p = {p:.2f}.")

    return still, moving


def table_of_birds(X: Array, T: Array, species: Labels) -> Drawing:
    """A few rows of a table of probabilities, with the totals of all its rows in the margin."""
    best = maxent.fit_conditional(X[:, 1:], T.argmax(axis=1)).probabilities
    tables = {"the labels": T, "a third each": np.full_like(T, 1 / 3), "most entropy": best}
    first_of_each, most_doubtful = T.argmax(axis=0), np.argsort(best.max(axis=1))[:2]
    birds = [*first_of_each, *most_doubtful]
    columns, margin = [2.5, 3.85, 5.2], [7, 8, 9]

    def write(ax: Axes, across: float, down: float, text: str, color: str = INK) -> None:
        ax.text(across, down, text, ha="center", va="center", fontsize=10, color=color)

    def still(ax: Axes) -> None:
        for across, name in zip([0.3, 1.2, *columns, 6.25], ["bill", "flipper", *species, "sum"]):
            write(ax, across, 0, name.replace("Adelie", "Adélie"))
        for down, i in enumerate(birds, start=1):
            write(ax, 0.3, down, f"{X[i, 1]:.1f}")
            write(ax, 1.2, down, f"{X[i, 2]:.0f}")
            write(ax, 6.25, down, "1")
        write(ax, columns[1], 6, f"and {len(X) - len(birds)} more birds", GREY)
        for down, name in zip(margin, ["count", "total bill", "total flipper"]):
            write(ax, 0.75, down, name)
        ax.hlines([0.5, 6.5], -0.1, 6.6, color=GREY, linewidth=0.8)
        ax.set(xlim=(-0.1, 6.6), ylim=(9.5, -0.5))
        ax.set_axis_off()

    def moving(ax: Axes, table: str) -> str:
        P = tables[table]
        balances = np.allclose(X.T @ P, X.T @ T)
        for across, column, totals in zip(columns, P.T, P.T @ X):
            for down, p in enumerate(column[birds], start=1):
                ax.barh(down, 1.25, 0.9, across - 0.625, color=(BLUE, 0.5 * p))
                write(ax, across, down, f"{p:.2f}")
            for down, total in zip(margin, totals):
                write(ax, across, down, f"{round(total, 3):.0f}", INK if balances else ORANGE)
        verdict = "All nine totals are right." if balances else "The totals are wrong."
        return f"H = {abs(maxent.entropy(P).mean()):.3f}. {verdict}"

    return still, moving


def losses_in_descent(x: Array, t: Labels, steps: int) -> list[float]:
    """The logistic loss at each step of gradient descent from zero, on standardised x."""
    X, theta = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()]), np.zeros(2)
    losses = []
    for _ in range(steps + 1):
        z = X @ theta
        losses.append(float(np.mean(softplus(z) - t * z)))
        theta -= X.T @ (sigmoid(z) - t) / len(x)
    return losses


def ceiling_and_floor(losses: list[float], entropies: list[float]) -> Drawing:
    """A falling loss and a rising entropy, round by round."""

    def still(ax: Axes) -> None:
        ax.plot(losses, color=ORANGE, label="loss, by gradient descent")
        ax.plot(entropies, "--", color=BLUE, label="entropy, by trades")
        ax.legend(loc="lower right")
        ax.set(xlim=(-2, len(losses) + 1), ylim=(-0.03, 0.75))
        ax.set(xlabel="round", ylabel="mean surprise")

    def moving(ax: Axes, n: int) -> str:
        ax.plot([n, n], [entropies[n], losses[n]], "o-", color=INK, linewidth=1.2, markersize=4)
        return f"Loss {losses[n]:.4f}, entropy {abs(entropies[n]):.4f}."

    return still, moving


def _translations(a: float) -> Array:
    return np.array([a, 0.3 - a, 0.5 - a, 0.1 + a / 2, 0.1 + a / 2])


def translator() -> Drawing:
    """The distributions over five translations that agree with both facts, and their entropy."""

    def still(bars: Axes, curve: Axes) -> None:
        bars.set(xlim=(-0.6, 4.6), ylim=(-0.02, 0.58), ylabel="probability")
        bars.set_xticks(range(5), ["dans", "en", "à", "au cours\nde", "pendant"])
        shares = np.linspace(0, 0.3, 121)
        curve.plot(shares, [maxent.entropy(_translations(a)) for a in shares], color=BLUE)
        curve.set(xlim=(-0.01, 0.31), ylim=(1.14, 1.6))
        curve.set(xlabel="probability $a$ of dans", ylabel="entropy $H$")

    def moving(bars: Axes, curve: Axes, a: float) -> str:
        p = _translations(a)
        bars.bar(range(5), p, color=BLUE, width=0.7)
        curve.plot(a, maxent.entropy(p), "o", color=ORANGE)
        listed = ", ".join(f"{share:.3f}" for share in p)
        return f"H = {maxent.entropy(p):.4f}, for the probabilities {listed}."

    return still, moving


def eight_examples(overlaps: list[float]) -> Drawing:
    """The best table for eight examples, of which the middle two have passed each other."""
    t = np.repeat([0, 1], 4)
    places = {d: np.array([-3, -2.4, -1.8, d / 2, -d / 2, 1.8, 2.4, 3]) for d in overlaps}
    fits = {d: maxent.fit_conditional(x[:, None], t) for d, x in places.items()}

    def still(points: Axes, curve: Axes) -> None:
        points.set(xlim=(-3.4, 3.4), ylim=(-0.1, 1.1), yticks=[0, 0.5, 1])
        points.set(xlabel="$x$", ylabel="probability of class 1")
        curve.plot(overlaps, [fits[d].entropy for d in overlaps], ".", color=GREY, markersize=4)
        curve.set(xlim=(-0.75, 3.15), ylim=(-0.03, 0.55))
        curve.set(xlabel="overlap", ylabel="greatest entropy")

    def moving(points: Axes, curve: Axes, overlap: float) -> str:
        x, fit = places[overlap], fits[overlap]
        p = fit.probabilities[:, 1]
        scatter_classes(points, np.column_stack([x, t]), t, size=6)
        points.vlines(x, t, p, color=GREY, linewidth=0.8)
        points.plot(x, p, "s", color=INK, markerfacecolor="none", markersize=9)
        curve.plot(overlap, fit.entropy, "o", color=ORANGE)
        if fit.separated:
            return f"H = {fit.entropy:.3f}, and no finite multiplier will do."
        multiplier = fit.multipliers[1, 1] - fit.multipliers[0, 1]
        return f"H = {fit.entropy:.3f}; the multiplier of x is {multiplier:.2f}."

    return still, moving
