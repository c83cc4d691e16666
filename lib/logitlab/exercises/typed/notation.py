"""The names that may be typed, and the shape of an expression once it is read."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any, NamedTuple

NOTATION = json.loads(files(__package__).joinpath("notation.json").read_text(encoding="utf-8"))
LIMITS: dict[str, int] = NOTATION["limits"]
FUNCTIONS: dict[str, dict[str, Any]] = NOTATION["functions"]
CONSTANTS: dict[str, dict[str, Any]] = NOTATION["constants"]

# A leaf is a numeral or a name. A branch is [head, *arguments], where the head is a function, a
# constant, "neg", "group" (brackets), one of + - * · / ^, "@" (side by side), or one of these:
#   ["index", x, i, j]    ["call", f, x, y]     ["prime", f]          ["transpose", X]
#   ["delta", k, l]       ["diff", y, x, x]     ["nabla", L, theta]   ["limit", y, x, a]
#   ["sum", body, range]  ["product", ...]      ["integral", ...]     ["infinity"]
# A range is ["range"], ["range", k], ["range", k, first, last] or ["except", k, l].
Tree = str | list[Any]
ARITHMETIC = {"+", "-", "*", "·", "@", "/", "^", "neg", "group"}


class Word(NamedTuple):
    """What a spelling stands for."""

    # "variable", "index", "letter" (with no meaning yet), "constant", "keyword" (sum, d),
    # "function" (one of FUNCTIONS), "callable" (any other, such as f or norm), or
    # "split" for letters that usually spell a word, and here do not
    kind: str
    name: str
    axes: int = 0  # how many subscripts a variable takes


Vocabulary = dict[str, Word]

GREEK: dict[str, str] = NOTATION["greek"]
_SAME_LETTER = {"varepsilon": "epsilon", "eps": "epsilon", "varphi": "phi", "vartheta": "theta"}
_SAME_LETTER |= dict.fromkeys(["lamda", "lambd", "lmbda", "lam"], "lambda")


def say(message: str, **values: object) -> str:
    """Return one of the messages that the notebook and the site share."""
    return NOTATION["messages"][message].format(**values)


def variable_name(written: object) -> str:
    r"""Return the one name for θ1, theta_1, \theta_{1} and theta[1]: theta_1."""
    text = unicodedata.normalize("NFKC", str(written).replace("ℓ", "ell"))
    parts = re.fullmatch(r"\\?([^\W\d_]+)[_\[{]*([A-Za-z0-9, ]*)[\]}]*", text)
    if parts is None:
        raise ValueError(f"{text!r} cannot be typed as a variable: use letters and a subscript.")
    letter = _SAME_LETTER.get(parts[1], parts[1])
    if not letter.isascii():
        letter = next((name for name, symbol in GREEK.items() if symbol == letter), letter)
    subscript = re.sub("[, ]", "", parts[2])
    return f"{letter}_{subscript}" if subscript else letter


def variable_tex(name: str) -> str:
    letter, _, subscript = name.partition("_")
    letter = {"σ": "sigma", "δ": "delta"}.get(letter, letter)
    tex = f"\\{letter}" if letter in GREEK else letter
    if tex.isalpha() and len(tex) > 1:
        tex = rf"\mathrm{{{tex}}}"
    return f"{tex}_{{{subscript}}}" if subscript else tex


def vocabulary(variables: Iterable[str]) -> Vocabulary:
    """Return what may be typed in a formula. A variable called e or sigma hides the usual meaning.

    Variables z_1, z_2 and z_3 bring z with them, so that a sum can run over z_k.
    """
    names = list(variables)
    families = {name.partition("_")[0] for name in names if re.fullmatch(r".+_\d+", name)}
    own = {name: Word("variable", name, 1) for name in sorted(families)}
    return built_in() | spelt(own | {name: Word("variable", name) for name in names})


def built_in() -> Vocabulary:
    known = {
        spelling: Word("keyword", name)
        for name, spellings in NOTATION["keywords"].items()
        for spelling in spellings
    }
    for kind, table in (("function", FUNCTIONS), ("constant", CONSTANTS)):
        for name, entry in table.items():
            capital = [name.capitalize()] if kind == "function" else []
            for spelling in (name, *capital, *entry.get("spellings", [])):
                known[spelling] = Word(kind, name)
    return known


def spelt(words: Mapping[str, Word]) -> Vocabulary:
    """Return the words under every spelling of their names."""
    others = {spelling: word for name, word in words.items() for spelling in _spellings(name)}
    return others | dict(words)


def _spellings(name: str) -> list[str]:
    letter, _, subscript = name.partition("_")
    letters = [letter, GREEK.get(letter, letter)]
    letters += [other for other, same in _SAME_LETTER.items() if same == letter]
    indices = [subscript, ",".join(subscript), ", ".join(subscript)]
    endings = [subscript, f"_{subscript}"]
    endings += [ending for index in indices for ending in (f"_{{{index}}}", f"[{index}]")]
    return [start + end for start in letters for end in (endings if subscript else [""])]


def parts(tree: Tree) -> Iterator[Tree]:
    """Yield every leaf and branch, brackets aside."""
    if isinstance(tree, str) or tree[0] != "group":
        yield tree
    if not isinstance(tree, str):
        for argument in tree[1:]:
            yield from parts(argument)


def count_parts(tree: Tree) -> int:
    return sum(1 for _ in parts(tree))


def substituted(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """Return the tree with these names replaced."""
    if isinstance(tree, str):
        return values.get(tree, tree)
    return [tree[0], *(substituted(branch, values) for branch in tree[1:])]


def head_of(tree: Tree) -> str:
    """Return a branch's head, or "" for a leaf."""
    return "" if isinstance(tree, str) else tree[0]


def is_numeral(tree: Tree) -> bool:
    return isinstance(tree, str) and tree[0] in "0123456789."


def ungrouped(tree: Tree) -> Tree:
    """Return a tree without the brackets around it."""
    return ungrouped(tree[1]) if head_of(tree) == "group" else tree
