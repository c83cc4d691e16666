"""The pictures of a model of English: its guesses, wiring, letters, gradient and descent."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from logitlab import autodiff, optimize
from logitlab._checks.inputs import Array
from logitlab.activations import sigmoid
from logitlab.drawings.flights import stacked
from logitlab.figures import BLUE, GREEN, GREY, INK, ORANGE, PAPER, SIGNED, arrow, scatter_classes

Drawing = tuple[Callable[..., None], Callable[..., str]]

ALPHABET = " abcdefghijklmnopqrstuvwxyz"
VOWELS = "aeiou"
IMAGINARY_SIGHTINGS = 20  # that back-off adds to each row
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
CURSOR_HEIGHT = 10.0  # in bits, above every bar
LINE_LENGTH, MOST_LINES = 28, 8  # of a story that fills a panel
LONG_WORD = 4  # letters; a shorter word is often real by luck
TYPE_SIZE = 12  # in points
LETTER_WIDTH = 0.6 * TYPE_SIZE / 72  # in inches, for a monospaced font


def visible(characters: str) -> str:
    """With a mark for each space."""
    return characters.replace(" ", "_")


def bars(ax: Axes, places: ArrayLike, heights: ArrayLike, colour: str) -> None:
    """A bar chart as one broken line, which weighs far less on the page than a patch for each."""
    x = np.repeat(places, 3)
    y = np.outer(np.asarray(heights), [0, 1, np.nan]).ravel()
    ax.plot(x, y, color=colour, linewidth=5, solid_capstyle="butt")


def alphabet_axes(ax: Axes) -> None:
    """Axes for a distribution over the next character."""
    ax.set(xlim=(-1, 27), ylim=(0, 1.02), xlabel="next character", ylabel="probability")
    ax.set_xticks(range(27), list(visible(ALPHABET)), family="monospace", fontsize=10)
    ax.tick_params(axis="x", length=0)


def ransom_note(book: str) -> str:
    """The book with each letter made a capital on the toss of a coin."""
    heads = np.random.default_rng(0).random(len(book)) < 0.5
    return "".join(k.upper() if up else k for k, up in zip(book, heads))


def by_counting(text: str, before: str) -> Array:
    """The forecast of back-off, found by searching the text, which for a few contexts is quick."""
    q = np.full(len(ALPHABET), 1 / len(ALPHABET))
    for first in range(len(before), -1, -1):
        sequels = "".join(re.findall(f"(?<={before[first:]}).", text)).lower()
        counts = np.array([sequels.count(k) for k in ALPHABET])
        q = (counts + IMAGINARY_SIGHTINGS * q) / (counts.sum() + IMAGINARY_SIGHTINGS)
    return q


def surprises(phrase: str, P: Array) -> Array:
    """The bits that each character costs, when row i of P forecasts character i."""
    return -np.log2([p[ALPHABET.index(character)] for p, character in zip(P, phrase.lower())])


def guesses(phrase: str, P: Array, context: int, *, with_bars: bool = True) -> Drawing:
    """A model reads a phrase. Row i of P forecasts character i from the ``context`` before it."""
    t = np.array([ALPHABET.index(character) for character in phrase.lower()])
    places = np.arange(len(t))
    bits = surprises(phrase, P)

    def still(line: Axes, forecast: Axes) -> None:
        if with_bars:
            bars(line, places, bits, GREY)
        line.set(xlim=(-1, len(t)), ylim=(0, CURSOR_HEIGHT + 1), ylabel="surprise (bits)")
        line.set(xlabel="the text", yticks=np.arange(0, CURSOR_HEIGHT, 2))
        line.set_xticks(places, list(visible(phrase)), fontsize=12, family="monospace")
        line.tick_params(axis="x", length=0)
        alphabet_axes(forecast)

    def moving(line: Axes, forecast: Axes, place: int) -> str:
        k, seen = t[place], visible(phrase[place - context : place])
        line.axvspan(place - context - 0.5, place - 0.5, color=BLUE, alpha=0.15, linewidth=0)
        line.plot([place, place], [0, CURSOR_HEIGHT], ":", color=GREY, linewidth=1)
        line.plot(place, CURSOR_HEIGHT, "v", color=INK)
        bars(line, [place], [bits[place]], ORANGE)
        bars(forecast, range(27), P[place], BLUE)
        bars(forecast, [k], [P[place, k]], ORANGE)
        forecast.plot(k, P[place, k] + 0.04, "v", color=ORANGE, markersize=5, clip_on=False)
        return (
            f"After “{seen}” comes “{visible(phrase[place])}”, which had probability "
            f"{P[place, k]:.3f}: a surprise of {bits[place]:.1f} bits."
        )

    return still, moving


def rivals(phrase: str, models: dict[str, tuple[Array, int]]) -> Drawing:
    """``guesses`` for a choice of models, each given by its forecasts and its length of context."""
    drawings = {name: guesses(phrase, *model, with_bars=False) for name, model in models.items()}
    still, _ = next(iter(drawings.values()))

    def moving(line: Axes, forecast: Axes, model: str, place: int) -> str:
        bits = surprises(phrase, models[model][0])
        bars(line, range(len(phrase)), bits, GREY)
        _, at_the_marker = drawings[model]
        words = at_the_marker(line, forecast, place)
        return f"{words} The whole phrase costs {bits.sum():.1f} bits."

    return still, moving


def code_tree(codewords: dict[str, str]) -> Callable[[Axes], None]:
    """A code as a tree, over a bar that is divided among its letters."""
    floor = -max(map(len, codewords.values())) - 0.4

    def place(bits: str) -> tuple[float, float]:
        """Above the middle of the piece of the bar whose strings begin with these bits."""
        return (int(bits or "0", 2) + 0.5) / 2 ** len(bits), -len(bits)

    def still(ax: Axes) -> None:
        ax.set(xlim=(-0.01, 1.01), ylim=(floor - 1.7, 0.2))
        ax.axis("off")
        branches = {word[: n + 1] for word in codewords.values() for n in range(len(word))}
        for bits in sorted(branches):
            ends = np.array([place(bits[:-1]), place(bits)])
            ax.plot(*ends.T, "o-", color=GREY, markersize=4)
            across, up = ends.mean(axis=0)
            aside = 0.025 if bits[-1] == "1" else -0.025
            ax.text(across + aside, up + 0.2, bits[-1], color=INK, **CENTRED)
        for letter, word in codewords.items():
            (middle, leaf), width = place(word), 2.0 ** -len(word)
            ax.plot([middle, middle], [leaf, floor], ":", color=GREY)
            corner = (middle - width / 2, floor - 1)
            ax.add_patch(Rectangle(corner, width, 1, facecolor=(BLUE, 0.2), edgecolor=BLUE))
            ax.text(middle, floor - 0.5, f"{letter}\n{word}", color=INK, **CENTRED)
            ax.text(middle, floor - 1.4, f"1/{2 ** len(word)}", color=INK, **CENTRED)

    return still


def tallies(book: str, table: Counter[str], parts: Sequence[range]) -> list[Array]:
    """For the places of each part: how often the table has their character after their context,
    and how often it has that context at all. Any smoothing can be scored from these."""
    C = len(next(iter(table))) - 1
    padded = " " * C + book
    seen: Counter[str] = Counter()
    for run, times in table.items():
        seen[run[:-1]] += times
    return [
        np.array([(table[padded[i : i + C + 1]], seen[padded[i : i + C]]) for i in part]).T
        for part in parts
    ]


def cost(tally: Array, extra: float) -> Array:
    """The bits at each place of one of the ``tallies``, with ``extra`` added to every count."""
    followed, seen = tally
    return -np.log2((followed + extra) / (seen + len(ALPHABET) * extra))


class TypedLine(Text):
    """A line that stays text in an SVG. As outlines, a story is slow to paint or heavy to send."""

    def draw(self, renderer: RendererBase) -> None:
        with rc_context({"svg.fonttype": "none"}):
            super().draw(renderer)


def typescript(ax: Axes, prompt: str, story: str) -> None:
    """Fill a panel with a story that begins with the prompt, which is in blue."""
    style: dict[str, Any] = {"family": "monospace", "fontsize": TYPE_SIZE, "clip_on": False}

    def put(words: str, line: int, column: int, colour: str) -> None:
        indent = ScaledTranslation(column * LETTER_WIDTH, 0, ax.figure.dpi_scale_trans)
        up = 0.9 - line / MOST_LINES
        typed = TypedLine(0, up, words, color=colour, transform=ax.transAxes + indent, **style)
        ax.add_artist(typed)

    first, *others = wrap(story, LINE_LENGTH)[:MOST_LINES]
    put(prompt, 0, 0, BLUE)
    put(first[len(prompt) :], 0, len(prompt), INK)
    for line, words in enumerate(others, start=1):
        put(words, line, 0, INK)


def spelling(prompt: str, story: str, vocabulary: set[str]) -> str:
    """How many of the longer words are real, leaving out the last, which may be cut short."""
    words = [word for word in story.removeprefix(prompt).split()[:-1] if len(word) >= LONG_WORD]
    real = sum(word in vocabulary for word in words)
    return f"Words of {LONG_WORD}+ letters that are in the training text: {real} of {len(words)}."


def learning(
    costs: dict[int, float],
    rival: float,
    prompt: str,
    samples: dict[int, str],
    vocabulary: set[str],
) -> Drawing:
    """The cost and a sample at some steps of training, beside the ``rival`` cost of counts."""

    def still(curve: Axes, sheet: Axes) -> None:
        curve.set_xscale("symlog", linthresh=10, linscale=0.5)
        curve.set(xlim=(-2, 1.5 * max(costs)), ylim=(1.8, 5.1))
        curve.set(xlabel="steps of training", ylabel="bits a character")
        curve.set_xticks([0, 10, 100, 1000], ["0", "10", "100", "1000"])
        curve.axhline(rival, color=GREY, linestyle=":", linewidth=1.2)
        curve.text(0, rival + 0.07, f"counts, {rival:.2f}", color=INK)
        curve.plot(list(costs), list(costs.values()), ".-", color=BLUE)
        sheet.axis("off")

    def moving(curve: Axes, sheet: Axes, step: int) -> str:
        curve.plot(step, costs[step], "o", color=ORANGE)
        typescript(sheet, prompt, samples[step])
        words = spelling(prompt, samples[step], vocabulary)
        return f"After {step} steps, {costs[step]:.2f} bits a character. {words}"

    return still, moving


def spellings(models: dict[str, Callable[[str], Array]], text: str) -> Drawing:
    """What each model gives to a word's sixth letter, after every spelling of its first five."""
    heights = np.random.default_rng(0).permutation(np.linspace(-0.27, 0.27, 32))

    def still(ax: Axes) -> None:
        ax.set(xlim=(-0.02, 1.02), ylim=(1.45, -1), xlabel="probability of the right letter")
        ax.set_yticks(range(len(models)), list(models))
        ax.tick_params(axis="y", length=0)
        ax.axhline(0.5, color=GREY, linewidth=0.5)

    def moving(ax: Axes, word: str) -> str:
        stem, k = word[:5], ALPHABET.index(word[5])
        ways = ["".join(way) for way in product(*zip(stem, stem.upper()))]
        met = np.array([way in text for way in ways])
        heading = f"{ways[0]}, {ways[10]}, {ways[-1]} … → {word[5]}"
        ax.text(0.5, -0.72, heading, color=INK, family="monospace", fontsize=TYPE_SIZE, **CENTRED)
        means = []
        for level, ((name, model), colour) in enumerate(zip(models.items(), (ORANGE, BLUE))):
            q = np.array([model(way)[k] for way in ways])
            for chosen, face in (met, colour), (~met, "none"):
                ax.plot(q[chosen], level + heights[chosen], "o", color=colour, mfc=face, ms=6)
            means.append(f"{name} {q.mean():.2f}")
        return (
            f"The training text has “{stem}” {text.lower().count(stem)} times, in {met.sum()} "
            f"spellings. Mean probability of “{word[5]}”: {', '.join(means)}."
        )

    return still, moving


def directions(rows: Array) -> Array:
    """The rows as seen from their mean, each scaled to length 1."""
    centred = rows - rows.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def shadow(rows: Array) -> Array:
    """The first two principal components of the rows' ``directions``."""
    points = directions(rows)
    left, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return left[:, :2] * sizes[:2]


def capitals_angles(rows: Array) -> tuple[Array, Array]:
    """Of rows for a–z and then A–Z, each capital's angles in degrees: to its own small letter,
    and to the fifty other letters."""
    arrows = directions(rows)
    angles = np.degrees(np.arccos(np.clip(arrows[26:] @ arrows.T, -1, 1)))
    is_other = np.tile(~np.eye(26, dtype=bool), 2)
    return angles.diagonal(), angles[is_other].reshape(26, 50)


def capitals_paired(rows: Array) -> int:
    """Of rows for a–z and then A–Z, how many capitals are nearest in angle to their own letter."""
    own, others = capitals_angles(rows)
    return int(np.sum(own < others.min(axis=1)))


def letter_angles(tables: dict[int, Array]) -> Drawing:
    """The ``capitals_angles`` of the embeddings in each place of the context."""

    def still(ax: Axes) -> None:
        ax.set(xlim=(-1, 26), ylim=(0, 128), xlabel="capital", ylabel="angle")
        ax.set_xticks(range(26), list(ALPHABET[1:].upper()), family="monospace", fontsize=10)
        ax.set_yticks([0, 30, 60, 90], ["0°", "30°", "60°", "90°"])
        ax.tick_params(axis="x", length=0)
        ax.text(12.5, 117, "to the other letters", color=INK, **CENTRED)
        ax.text(12.5, 9, "to its own small letter", color=BLUE, **CENTRED)

    def moving(ax: Axes, back: int) -> str:
        own, others = capitals_angles(tables[back])
        nearest = others.min(axis=1)
        ax.vlines(range(26), nearest, others.max(axis=1), color=GREY, linewidth=4, alpha=0.6)
        ax.plot(own, "o", color=BLUE, markersize=6)
        return (
            f"Median angle: {np.median(own):.0f}° to its own letter, and {np.median(nearest):.0f}° "
            f"to the nearest other. Its own is nearest for {capitals_paired(tables[back])} of 26."
        )

    return still, moving


def moved_apart(places: Array, room: Array) -> Array:
    """Places for labels near these points, each with about this much ``room`` across and up."""
    labels = places / room
    for _ in range(60):
        gaps = labels[:, None] - labels
        distances = np.linalg.norm(gaps, axis=2, keepdims=True) + np.eye(len(labels))[..., None]
        labels += 0.3 * np.sum(gaps / distances * np.maximum(1 - distances, 0), axis=1)
    return labels * room


def letter_map(tables: dict[int, Array]) -> Drawing:
    """The ``shadow`` of the embeddings of a–z and then A–Z, at some steps of training."""
    letters = ALPHABET[1:] + ALPHABET[1:].upper()
    last = shadow(tables[max(tables)])
    last *= -np.sign(last[0])  # a component's sign is arbitrary

    def still(ax: Axes) -> None:
        ax.set(xlim=(-1.17, 1.17), ylim=(-1.15, 1.15), xticks=[], yticks=[])
        ax.spines[:].set_visible(True)

    def moving(ax: Axes, step: int) -> str:
        places = shadow(tables[step])
        left, _, right = np.linalg.svd(places.T @ last)
        places = places @ left @ right  # turned to face as the last stage does
        places -= (places.max(axis=0) + places.min(axis=0)) / 2
        places = moved_apart(places / np.abs(places).max(axis=0), room=np.array([0.08, 0.1]))
        threads = np.stack([places[:26], places[26:], np.full((26, 2), np.nan)], axis=1)
        ax.plot(*threads.reshape(-1, 2).T, color=BLUE, alpha=0.25, lw=2.5, solid_capstyle="round")
        for letter, (across, up) in zip(letters, places):
            colour = ORANGE if letter.lower() in VOWELS else INK
            font = {"family": "monospace", "weight": "bold" if letter.isupper() else "normal"}
            ax.text(across, up, letter, font, color=colour, fontsize=12, **CENTRED)
        return (
            "Capitals whose most similar letter, by angle in all dimensions, is their own small "
            f"letter: {capitals_paired(tables[step])} of 26."
        )

    return still, moving


def same_curve(risks: Array, damaged: Array, chances: Array, ended: Array) -> Callable[..., None]:
    """The sigmoid through the flights, and through the shares of places at which a word ended.
    The ``risks`` and the ``chances`` are what each model gave to those events."""
    reach = 6
    z = np.linspace(-reach - 0.5, reach + 0.5, 105)

    def still(flights: Axes, words: Axes) -> None:
        for ax, event in (flights, "damage"), (words, "a space"):
            ax.plot(z, sigmoid(z), color=BLUE)
            ax.set(xlim=(z[0], z[-1]), ylim=(-0.17, 1.12), yticks=[0, 0.5, 1])
            ax.set(xlabel="the model's log-odds", ylabel=f"probability of {event}")
        scores = np.log(risks / (1 - risks)).round(6)
        scatter_classes(flights, stacked(scores, damaged), damaged, size=5)
        groups = np.log(chances / (1 - chances)).round()
        middles = np.arange(-reach, reach + 1)
        shares = [ended[groups == middle].mean() for middle in middles]
        words.plot(middles, shares, "o", color=ORANGE, markersize=5)

    return still


def hidden_units(units: list[int], H: Array, text: str, t: Array, Q: Array) -> Drawing:
    """Each unit's strongest contexts and its totals. H has a column for each of the ``units``;
    its rows go with the places of the text, the characters t there, and the forecasts Q."""
    listed, K = 8, len(ALPHABET)
    in_text = np.array([np.bincount(t, h, K) for h in H.T])
    predicted = H.T @ Q

    def still(contexts: Axes, totals: Axes) -> None:
        contexts.set(xlim=(-1, 1), ylim=(listed - 0.4, -1.8))
        contexts.axis("off")
        contexts.text(0, -1.2, "its strongest contexts", color=INK, **CENTRED)
        alphabet_axes(totals)
        totals.set(ylim=(0, 1.08 * in_text.max()), ylabel="the unit's total")

    def moving(contexts: Axes, totals: Axes, unit: int) -> str:
        m = units.index(unit)
        strongest: dict[str, str] = {}
        for i in np.argsort(-H[:, m]):
            strongest[text[max(i - 5, 0) : i]] = ALPHABET[t[i]]
            if len(strongest) == listed:
                break
        for n, (before, after) in enumerate(strongest.items()):
            line = f"{visible(before)} → {visible(after)}"
            contexts.text(0, n, line, color=INK, family="monospace", fontsize=TYPE_SIZE, **CENTRED)
        bars(totals, range(K), in_text[m], BLUE)
        totals.plot(predicted[m], "o", color=ORANGE, markersize=4, clip_on=False)
        k = in_text[m].argmax()
        return (
            f"Its largest total is for “{visible(ALPHABET[k])}”: {in_text[m, k]:.0f} in the text, "
            f"and {predicted[m, k]:.0f} by the network."
        )

    return still, moving


def wiring(ax: Axes) -> None:
    """Five characters pick five rows of weights, whose sum feeds a softmax. Only a sketch."""
    ax.set(xlim=(0, 12), ylim=(-0.5, 10.6))
    ax.axis("off")
    rows = np.random.default_rng(3).normal(size=(5, 12))

    def strip(values: Array, y: float) -> None:
        for m, value in enumerate(values):
            colour = SIGNED(0.5 + np.clip(value / 5, -0.5, 0.5))
            corner = (2.6 + 0.4 * m, y - 0.3)
            ax.add_patch(Rectangle(corner, 0.4, 0.6, facecolor=colour, edgecolor=GREY, lw=0.5))

    for j, character in enumerate("CaTeR"):
        y = 10 - 0.8 * j
        ax.text(0.7, y, visible(character), color=INK, **CENTRED)
        arrow(ax, (1.2, y), (1.2, 0), GREY)
        strip(rows[j], y)
    strip(rows.sum(axis=0), 5.1)
    strip(np.maximum(rows.sum(axis=0), 0), 3.4)
    for y, step in (6.4, "add"), (4.7, "ReLU"), (3.0, r"$z = V^\top h + c$, and softmax"):
        arrow(ax, (5, y), (0, -0.9), GREY)
        ax.text(5.3, y - 0.45, step, color=INK, va="center")
    for y, label in (
        (8.4, "each picks\na row of $U$"),
        (5.1, "sums $a$"),
        (3.4, "hidden values $h$"),
    ):
        ax.text(7.7, y, label, color=INK, va="center")
    p = np.where(np.arange(27) == ALPHABET.index("p"), 1.5, 0.07)
    ax.bar(np.linspace(2.7, 7.3, 27), p, 0.13, bottom=0.3, color=BLUE)
    ax.text(2.7 + 4.6 * ALPHABET.index("p") / 26, -0.15, "p", color=INK, **CENTRED)
    ax.text(7.7, 0.8, "27 probabilities $q$", color=INK, va="center")


def small_graph() -> Drawing:
    """The errors of L = (xy + x)² at x = 3 and y = 4, as they spread back one step at a time."""
    x, y = autodiff.Node(3), autodiff.Node(4)
    a = x * y
    s = a + x
    L = s**2
    e_x, e_y, e_a, e_s = autodiff.gradients(L, [x, y, a, s])
    boxes = {
        "x": ((0.9, 4.2), f"$x = {x.value:g}$"),
        "y": ((0.9, 1.2), f"$y = {y.value:g}$"),
        "a": ((3.9, 1.2), f"$a = xy$\n$= {a.value:g}$"),
        "s": ((6.3, 4.2), f"$s = a + x$\n$= {s.value:g}$"),
        "L": ((8.9, 1.2), f"$L = s^2$\n$= {L.value:g}$"),
    }
    # Each stage: the step whose rules run, the errors that they change, and what has happened.
    stages: list[tuple[str, dict[str, Any], str]] = [
        ("", {"L": 1}, "The values have been worked out. L changes at rate 1 with itself."),
        ("L", {"s": e_s}, f"The square has slope 2s, so the error at s is {e_s:g}."),
        ("s", {"a": e_a, "x": e_s}, f"The sum hands its error, {e_s:g}, to both of its inputs."),
        (
            "a",
            {"x": f"{e_s:g} + {e_x - e_s:g} = {e_x:g}", "y": e_y},
            f"The product hands {e_a:g} × {y.value:g} to x, and {e_a:g} × {x.value:g} to y.",
        ),
    ]
    inputs = {"": "", "L": "s", "s": "ax", "a": "xy"}

    def link(ax: Axes, tail: str, head: str, colour: str, bend: float) -> None:
        start, end = np.array(boxes[tail][0]), np.array(boxes[head][0])
        style = {"shrinkA": 27, "shrinkB": 27, "connectionstyle": f"arc3,rad={bend}"}
        arrow(ax, start, end - start, colour, **style)

    def still(ax: Axes) -> None:
        ax.set(xlim=(0, 10), ylim=(-0.3, 5.6))
        ax.axis("off")
        frame = {"boxstyle": "round,pad=0.3", "facecolor": PAPER, "edgecolor": GREY}
        for name, (place, label) in boxes.items():
            ax.text(*place, label, color=INK, bbox=frame, **CENTRED)
            for source in inputs.get(name, ""):
                link(ax, source, name, GREY, 0)

    def moving(ax: Axes, stage: int) -> str:
        step, _, words = stages[stage]
        for source in inputs[step]:
            link(ax, step, source, ORANGE, 0.25)
        known = {name: e for _, errors, _ in stages[: stage + 1] for name, e in errors.items()}
        for name, error in known.items():
            across, up = boxes[name][0]
            label = f"error {error}" if isinstance(error, str) else f"error {error:g}"
            ax.text(across - 0.8, up + (1 if up > 3 else -1), label, color=ORANGE, va="center")
        return words

    return still, moving


def valley(curvatures: tuple[float, float], steps: int) -> Drawing:
    """Three ways down a bowl that curves by these amounts along its two axes."""
    bend = np.array(curvatures)
    safe_rate = 1.9 / bend.max()
    methods: dict[str, tuple[Callable[[], Callable[[Array], Array]], float, str]] = {
        "plain": (lambda: optimize.Momentum(beta=0), safe_rate, BLUE),
        "momentum": (lambda: optimize.Momentum(beta=0.8), safe_rate, ORANGE),
        "Adam": (optimize.Adam, 0.3, GREEN),
    }

    def still(ax: Axes) -> None:
        ax.set(xlim=(-10, 3), ylim=(-1.3, 1.3), xlabel=r"$\theta_1$", ylabel=r"$\theta_2$")
        turn = np.linspace(0, 2 * np.pi, 91)
        for radius in range(2, 16, 2):
            squash = np.sqrt(bend[0] / bend[1])
            ax.plot(radius * np.cos(turn), radius * squash * np.sin(turn), color=GREY, lw=0.5)
        ax.plot(0, 0, "+", color=INK, markersize=10)

    def moving(ax: Axes, along: float, across: float, method: str) -> str:
        make_rule, rate, colour = methods[method]
        rule, path = make_rule(), [np.array([along, across])]
        for _ in range(steps):
            path.append(path[-1] - rate * rule(bend * path[-1]))
        ax.plot(*np.transpose(path), color=colour, linewidth=1.1)
        ax.plot(*path[-1], "s", color=colour, markersize=6)
        ax.plot(along, across, "o", color=INK)
        first, last = (bend @ theta**2 / 2 for theta in (path[0], path[-1]))
        return f"In {steps} steps at rate {rate:g}, the loss falls from {first:.1f} to {last:.3f}."

    return still, moving
