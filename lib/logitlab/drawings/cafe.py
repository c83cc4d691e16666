"""The primer's café: three bills from which to find two prices, and the customers' tips."""

from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, PAPER, arrow

Array = NDArray[np.float64]

NAMES = ("Ann", "Ben", "Cleo")
ORDERS = np.array([[2.0, 1], [1, 2], [1, 1]])  # teas and buns
BILLS = np.array([7.0, 8, 5])
PRICE_LISTS = np.array([[2.0, 1], [3, 2]])  # a column of usual prices, and one of evening prices
TIP_COUNTS = (4, 3, 2, 1)  # how many customers in ten leave £0, £1, £2 and £3
BUNS, NO_BUNS = 500, 1500  # the customers of one month
LEVELS = (0, 2, 8, 18, 32, 50, 72, 98)  # the contours of the loss
BOLD = {"linewidth": 3.2, "mutation_scale": 24}  # an arrow that is the subject of its picture


def _minus(text: str) -> str:
    return text.replace("-", "−")


def _write(ax: Axes, x: float, y: float, words: str, colour: str = INK, size: float = 12) -> None:
    ax.text(x, y, words, color=colour, fontsize=size, ha="center", va="center")


def _box(ax: Axes, corner: tuple[float, float], size: tuple[float, float], colour: str) -> None:
    """A tinted rectangle, from its lower left corner."""
    x = corner[0] + size[0] * np.array([0, 1, 1, 0])
    y = corner[1] + size[1] * np.array([0, 0, 1, 1])
    ax.fill(x, y, facecolor=(colour, 0.25), edgecolor=colour, linewidth=1.2)


def _table(ax: Axes, left: float, top: float, numbers: Array, colour: str = INK) -> None:
    """A matrix in unit cells, from its upper left corner."""
    for (row, column), number in np.ndenumerate(numbers):
        x, y = left + column, top - row
        ax.plot([x, x + 1, x + 1, x, x], [y, y, y - 1, y - 1, y], color=GREY, linewidth=0.8)
        _write(ax, x + 0.5, y - 0.52, _minus(f"{number:g}"), colour, 17)


def receipts(ax: Axes) -> None:
    """A line at the height of each true bill."""
    for place, bill in enumerate(BILLS):
        ax.plot([place - 0.45, place + 0.45], [bill, bill], color=INK, linewidth=2.6, zorder=3)
    ax.set_xticks(range(3), [f"{n} paid £{b:g}" for n, b in zip(NAMES, BILLS, strict=True)])
    ax.set(xlim=(-0.55, 2.55), ylim=(0, 12.4), yticks=range(0, 13, 2), ylabel="bill (£)")


def stack_orders(ax: Axes, tea: float, bun: float) -> str:
    """Each order as a pile of blocks, as high as their guessed prices."""
    for place, (teas, buns) in enumerate(ORDERS.astype(int)):
        top = 0.0
        for name, price, colour in [("tea", tea, BLUE)] * teas + [("bun", bun, ORANGE)] * buns:
            _box(ax, (place - 0.32, top), (0.64, price), colour)
            _write(ax, place, top + min(price / 2, 0.55), name, size=11)
            top += price
    ax.plot([2.32, 2.32], [tea, tea + bun], "o", color=INK)
    guessed = ORDERS @ [tea, bun]
    verdict = "All three are right." if all(guessed == BILLS) else "They should be 7, 8 and 5."
    return "Your bills are {:g}, {:g} and {:g}. ".format(*guessed) + verdict


def _right_bill(ax: Axes, customer: int, colour: str) -> None:
    """The line of prices at which one customer's bill is right."""
    (teas, buns), tea = ORDERS[customer], np.array([-1, 8])
    ax.plot(tea, (BILLS[customer] - teas * tea) / buns, "--", color=colour, linewidth=1.3)


def order_as_arrow(ax: Axes) -> None:
    """Ann's order, the line that it lies on, and the prices that charge her what she paid."""
    ax.grid()
    _right_bill(ax, 0, GREEN)
    _write(ax, 3.15, -0.55, "£7", GREEN, 14)
    ax.plot([-4, 6], [-2, 3], color=GREY, linewidth=1)
    arrow(ax, (0, 0), ORDERS[0], BLUE, **BOLD)
    _write(ax, 1.6, 0.3, "$x$", BLUE, 17)
    ax.set(xlim=(-1.7, 4.6), ylim=(-1.3, 4.6), aspect="equal", xlabel="tea", ylabel="bun")
    ax.set(xticks=range(-1, 5), yticks=range(-1, 5))


def cast_shadow(ax: Axes, tea: float, bun: float) -> str:
    """The prices as an arrow, and its shadow on the line of Ann's order."""
    x, w = ORDERS[0], np.array([tea, bun])
    shadow = (x @ w) / (x @ x) * x
    ax.plot(*np.outer(shadow, [0, 1]), color=ORANGE, linewidth=13, alpha=0.3, solid_capstyle="butt")
    ax.plot(*np.transpose([w, shadow]), ":", color=INK, linewidth=1.6)
    if w.any():
        arrow(ax, (0, 0), w, ORANGE, **BOLD)
    _write(ax, tea - 0.4, bun + 0.3, "$w$", ORANGE, 17)
    return _minus(f"x · w = (2, 1) · ({tea:g}, {bun:g}) = {x @ w:g}")


def product_tables(ax: Axes) -> None:
    """Orders on the left, price lists above, and their product where rows and columns cross."""
    _table(ax, 0, 3, ORDERS)
    _table(ax, 2.5, 5.5, PRICE_LISTS)
    _table(ax, 2.5, 3, ORDERS @ PRICE_LISTS)
    for row, name in enumerate(NAMES):
        _write(ax, -0.55, 2.5 - row, name)
    for place, (item, menu) in enumerate((("tea", "day"), ("bun", "night"))):
        _write(ax, 0.5 + place, 3.25, f"{item}s")
        _write(ax, 4.95, 5 - place, item)
        _write(ax, 3 + place, 5.75, menu)
    _write(ax, 1, -0.4, "orders $X$", BLUE, 14)
    _write(ax, 1.4, 4.9, "prices $W$", ORANGE, 14)
    _write(ax, 3.5, -0.4, "bills $XW$", GREEN, 14)
    ax.set(xlim=(-1.1, 5.4), ylim=(-0.7, 6), aspect="equal")
    ax.axis("off")


def corner_of_bill(row: int, column: int) -> tuple[float, float]:
    """Where to take hold of an entry of the product, counted from 1, without hiding it."""
    return 2.32 + column, 3.18 - row


def row_times_column(ax: Axes, row: int, column: int) -> str:
    """Pick out one entry of the product, with the row and the column that make it."""
    _box(ax, (0, 3 - row), (2, 1), BLUE)
    _box(ax, (1.5 + column, 3.5), (1, 2), ORANGE)
    _box(ax, (1.5 + column, 3 - row), (1, 1), GREEN)
    arrow(ax, (2, 3.5 - row), (0.5, 0), BLUE, linewidth=2.4, mutation_scale=16)
    arrow(ax, (2 + column, 3.5), (0, -0.5), ORANGE, linewidth=2.4, mutation_scale=16)
    ax.plot(*corner_of_bill(row, column), "o", color=INK, markersize=4)
    x, w = ORDERS[row - 1], PRICE_LISTS[:, column - 1]
    when = ("by day", "at night")[column - 1]
    return f"{NAMES[row - 1]} {when}: {x[0]:g} × {w[0]:g} + {x[1]:g} × {w[1]:g} = {x @ w:g}"


def loss(tea: ArrayLike, bun: ArrayLike) -> Array:
    """The sum of the three squared misses, at one pair of prices or at many."""
    prices = np.stack(np.broadcast_arrays(tea, bun), axis=-1)
    return np.asarray(np.sum((prices @ ORDERS.T - BILLS) ** 2, axis=-1))


def gradient(w: Array) -> Array:
    return np.asarray(2 * ORDERS.T @ (ORDERS @ w - BILLS))


def loss_map(ax: Axes) -> None:
    """The contours of the loss, shaded more deeply towards the bottom."""
    turn = np.linspace(0, 2 * np.pi, 121)
    best = np.linalg.lstsq(ORDERS, BILLS, rcond=None)[0][:, None]
    circle = np.array([np.cos(turn), np.sin(turn)])
    contour = circle / np.sqrt(loss(*(best + circle)))  # where the loss is 1
    for level in LEVELS[1:]:
        ring = best + np.sqrt(level) * contour
        ax.fill(*ring, facecolor=(BLUE, 0.07), edgecolor=(BLUE, 0.6), linewidth=0.7)
    ax.plot(*best, "*", color=INK, markersize=13, markerfacecolor=PAPER)
    ax.set(xlim=(-0.3, 6.7), ylim=(-0.3, 6.7), aspect="equal", xticks=range(7), yticks=range(7))
    ax.set(xlabel="price of tea $w_1$", ylabel="price of a bun $w_2$")


def map_and_receipts(ax: Axes) -> None:
    """The map, with the line of prices that each receipt allows."""
    loss_map(ax)
    for customer, place in enumerate(((0.95, 6.3), (6.1, 1.4), (0.2, 5.3))):
        _right_bill(ax, customer, INK)
        _write(ax, *place, NAMES[customer])


def map_and_cut(ax: Axes, cut: Axes) -> None:
    loss_map(ax)
    for level in LEVELS[2::2]:
        away = float(np.sqrt(level / loss(3, 4)))  # along the diagonal from the bottom, at (2, 3)
        ax.text(2 + away, 3 + away, str(level), ha="center", va="center", fontsize=11, rotation=-45)
    cut.set(xlim=(-0.3, 6.7), ylim=(-4, 100), xticks=range(7))
    cut.set(xlabel="price of tea $w_1$", ylabel="loss $L$")


def slopes_at(ax: Axes, cut: Axes, tea: float, bun: float) -> str:
    """The gradient's direction on the map, and its first entry as the slope of a cut."""
    height, slopes = float(loss(tea, bun)), gradient(np.array([tea, bun])) + 0.0
    teas, near = np.linspace(-0.3, 6.7, 36), np.array([-1.2, 1.2])
    ax.plot(teas[[0, -1]], [bun, bun], "--", color=INK, linewidth=1.2)
    if slopes.any():
        arrow(ax, (tea, bun), 1.3 * slopes / np.linalg.norm(slopes), ORANGE, **BOLD)
    ax.plot(tea, bun, "o", color=INK)
    cut.plot(teas, loss(teas, bun), "--", color=INK, linewidth=1.6)
    cut.plot(tea + near, height + slopes[0] * near, color=ORANGE, linewidth=3.2)
    cut.plot(tea, height, "o", color=INK)
    return _minus(f"The loss is {height:g}, and the gradient is ({slopes[0]:g}, {slopes[1]:g}).")


def routes(ax: Axes) -> None:
    """From the price of tea to the loss through each bill, with slopes at the prices (5, 1)."""
    misses = ORDERS @ [5, 1] - BILLS
    for name, y, teas, miss, colour in zip(
        NAMES, (1.5, 0, -1.5), ORDERS[:, 0], misses, (BLUE, ORANGE, GREEN), strict=True
    ):
        _write(ax, 2.5, y, f"{name}'s\nbill", colour, 13)
        arrow(ax, (0.5, 0.2 * y), (1.45, 0.7 * y), colour, **BOLD)
        arrow(ax, (3.05, 0.9 * y), (1.45, -0.7 * y), colour, **BOLD)
        beside = 0.55 * y + (0.4 * np.sign(y) if y else 0.25)
        _write(ax, 1.1, beside, f"× {teas:g}", colour, 15)
        _write(ax, 3.85 if y else 3.55, beside, _minus(f"× {2 * miss:g}"), colour, 15)
    _write(ax, 0, 0, "price\nof tea", size=13)
    _write(ax, 4.9, 0, "loss", size=13)
    ax.set(xlim=(-0.5, 5.3), ylim=(-1.9, 1.9))
    ax.axis("off")


def transposed_tables(ax: Axes) -> None:
    """The transposed orders times twice the misses, laid out like `product_tables`."""
    guess = np.array([5.0, 1])
    misses = (ORDERS @ guess - BILLS)[:, None]
    _table(ax, 0, 2, ORDERS.T)
    _table(ax, 1, 5.7, misses)
    _table(ax, 3.5, 5.7, 2 * misses)
    _table(ax, 3.5, 2, gradient(guess)[:, None])
    for place, name in enumerate(NAMES):
        _write(ax, 0.5 + place, 2.22, name)
        _write(ax, 0.45, 5.2 - place, name)
    for row, item in enumerate(("teas", "buns")):
        _write(ax, -0.55, 1.5 - row, item)
    arrow(ax, (2.2, 4.2), (1.1, 0), INK, mutation_scale=16)
    _write(ax, 2.7, 4.55, "× 2", size=14)
    _write(ax, 1.5, 6, "misses", size=14)
    _write(ax, 1.5, -0.45, r"orders $X^\top$", BLUE, 14)
    _write(ax, 4, -0.45, "gradient", GREEN, 14)
    ax.set(xlim=(-1.2, 5.2), ylim=(-0.8, 6.3), aspect="equal")
    ax.axis("off")


def item_times_misses(ax: Axes, item: str) -> str:
    """Pick out one entry of the gradient, with the row and the column that make it."""
    row = ("tea", "bun").index(item)
    _box(ax, (0, 1 - row), (3, 1), BLUE)
    _box(ax, (3.5, 2.7), (1, 3), ORANGE)
    _box(ax, (3.5, 1 - row), (1, 1), GREEN)
    arrow(ax, (3, 1.5 - row), (0.5, 0), BLUE, linewidth=2.4, mutation_scale=16)
    arrow(ax, (4, 2.7), (0, -0.7), ORANGE, linewidth=2.4, mutation_scale=16)
    counts, doubled = ORDERS[:, row], 2 * (ORDERS @ [5, 1] - BILLS)
    terms = [f"{n:g} × ({d:g})" if d < 0 else f"{n:g} × {d:g}" for n, d in zip(counts, doubled)]
    return _minus(f"{' + '.join(terms)} = {counts @ doubled:g}")


def descend(ax: Axes, taken: int) -> str:
    """The first steps downhill from the prices (5, 1), each a twentieth of the gradient."""
    path = [np.array([5.0, 1])]
    for _ in range(taken):
        path.append(path[-1] - gradient(path[-1]) / 20)
    ax.plot(*np.transpose(path), "o-", color=ORANGE, linewidth=1.2, markersize=4)
    tea, bun = path[-1]
    ax.plot(tea, bun, "o", color=INK)
    return f"Tea £{tea:.2f}, bun £{bun:.2f}, loss {loss(tea, bun):.2f}"


def broadcasting(ax: Axes) -> None:
    """A row of prices is repeated down the orders, and a column of totals across them."""
    totals = ORDERS.sum(axis=1, keepdims=True)
    for top, sign, small, name in ((8, "×", PRICE_LISTS.T[:1], "w"), (3, "÷", totals, "items")):
        rows, columns = small.shape
        _table(ax, 0, top, ORDERS)
        _table(ax, 3.4, top, np.broadcast_to(small, ORDERS.shape), GREY)
        _box(ax, (3.4, top - rows), (columns, rows), ORANGE)
        _table(ax, 3.4, top, small)
        _write(ax, 2.7, top - 1.5, sign, size=20)
        _write(ax, 1, top + 0.45, f"X {ORDERS.shape}")
        _write(ax, 4.4, top + 0.45, f"{name} {small.shape if rows > 1 else (columns,)}", ORANGE)
    arrow(ax, (5.8, 7.5), (0, -2.3), ORANGE, **BOLD)
    arrow(ax, (3.6, -0.4), (1.7, 0), ORANGE, **BOLD)
    ax.set(xlim=(-1, 7), ylim=(-0.8, 8.9), aspect="equal")
    ax.axis("off")


def log_chances(p: Array | float) -> tuple[Array, Array]:
    """What the month's customers with a bun, and those without, add to the score of a chance."""
    return BUNS * np.log(np.asarray(p)), NO_BUNS * np.log(1 - np.asarray(p))


def month_of_buns(ax: Axes) -> None:
    """The score of every chance of a bun, and its two parts."""
    p = np.linspace(0.01, 0.8, 80)
    buns, rest = log_chances(p)
    ax.plot(p, buns, "--", color=ORANGE, linewidth=1.3)
    ax.plot(p, rest, "--", color=BLUE, linewidth=1.3)
    ax.plot(p, buns + rest, color=INK, linewidth=2.6)
    _write(ax, 0.64, -40, f"{BUNS} with a bun", ORANGE, 11)
    _write(ax, 0.19, 60, f"{NO_BUNS:,} without", BLUE, 11)
    _write(ax, 0.27, -1450, "all together", size=11)
    ax.set(xlim=(0, 0.8), ylim=(-2200, 150), xticks=[0, 0.25, 0.5, 0.75])
    ax.set(xlabel="chance of a bun $p$", ylabel="log of the probability")


def score_chance(ax: Axes, p: float) -> str:
    """One chance's score, and the slope of each part."""
    parts, slopes = log_chances(p), (BUNS / p, -NO_BUNS / (1 - p))
    near, score = np.array([-0.06, 0.06]), parts[0] + parts[1]
    ax.plot([p, p], [-2200, max(map(float, parts))], color=GREY, linewidth=0.8)
    for part, slope, colour in zip(parts, slopes, (ORANGE, BLUE), strict=True):
        ax.plot(p + near, part + slope * near, color=colour, linewidth=3.6)
    ax.plot(p, score, "o", color=INK)
    return _minus(f"The score is {score:.0f}. The slopes are {slopes[0]:.0f} and {slopes[1]:.0f}.")


def plank(ax: Axes) -> None:
    ax.axhline(0, color=INK, linewidth=2.6)
    ax.set(xlim=(-0.9, 7.6), ylim=(-1.7, 4.4), xticks=range(8), yticks=[], xlabel="tip (£)")
    ax.spines["left"].set_visible(False)


def balance_tips(ax: Axes, largest: int) -> str:
    """Ten customers on a plank, each standing at their tip, with the mean and the spread."""
    tips = np.repeat([0, 1, 2, largest], TIP_COUNTS)
    for tip, place in zip(tips, np.concatenate([np.arange(n) for n in TIP_COUNTS]), strict=True):
        _box(ax, (tip - 0.4, place), (0.8, 1), BLUE)
    mean, spread = tips.mean(), tips.std()
    ax.plot(largest, 0.5, "o", color=INK)
    ax.fill(mean + np.array([0, -0.35, 0.35]), [0, -0.7, -0.7], color=ORANGE)
    ax.plot([mean - spread, mean + spread], [-1.15] * 2, "|-", color=ORANGE, linewidth=3, ms=14)
    return f"mean {mean:.1f}, variance {spread**2:.2f}, standard deviation {spread:.2f}"


def average_tips(ax: Axes, customers: int) -> str:
    """The exact distribution of the average tip, and the bell with its mean and variance."""
    chances = np.ones(1)
    for _ in range(customers):
        chances = np.convolve(chances, np.divide(TIP_COUNTS, 10))
    averages = np.linspace(0, 3, len(chances))
    mean = chances @ averages
    error = np.sqrt(chances @ (averages - mean) ** 2)
    peak, spread = 1 / (customers * error * np.sqrt(2 * np.pi)), np.linspace(-3.5, 3.5, 57)
    tallest = max(peak, chances.max())
    seen = chances > 0.002 * tallest
    stems = np.outer(chances[seen] / tallest, [0, 1, np.nan]).ravel()  # one broken line
    width = 40 / customers
    ax.plot(np.repeat(averages[seen], 3), stems, color=BLUE, lw=width, solid_capstyle="butt")
    ax.plot(mean + error * spread, peak / tallest * np.exp(-(spread**2) / 2), "--", color=INK)
    ax.plot([mean - error, mean + error], [-0.1, -0.1], "|-", color=ORANGE, linewidth=3, ms=14)
    return f"The mean is {mean:.2f}, and the standard error is {error:.2f}."


def every_queue(ax: Axes, customers: int) -> str:
    """Every way for a queue to take buns, as rows of dots piled by how many do."""
    across = 0.16 * (np.arange(customers) - (customers - 1) / 2)
    counts = []
    for buns in range(customers + 1):
        ways = list(combinations(range(customers), buns))
        takes = np.array([np.isin(range(customers), way) for way in ways])
        x, y = np.meshgrid(buns + across, np.arange(1, len(ways) + 1))
        ax.plot(x[takes], y[takes], "o", color=ORANGE, markersize=6.5)
        ax.plot(x[~takes], y[~takes], "o", color=BLUE, markersize=5, markerfacecolor="none")
        counts.append(len(ways))
    return " + ".join(map(str, counts)) + f" = {sum(counts)} queues"
