"""The names of a derivation: those of its setting, and those that the reader adds."""

import copy
import re
from string import ascii_letters
from typing import Any

from ...symbolic import Scope
from ..typed.notation import GREEK, NOTATION, Vocabulary, Word, built_in, spelt, variable_tex
from ..verdict import Unreadable, listed

Range = tuple[str, str]  # the first and last value of an index
Shape = tuple[Range, ...]
Setting = dict[str, Any]  # plain data: a scope's parts, and "given", "fixed", "sizes", "example"

PARTS = ("declare", "indices", "variables", "define", "tex")
USUAL_INDICES = "ijklmn"
KEY = re.compile(r"(\w+)(?:\[(.*)\]|\((.*)\))?")


def setting_of(scope: Scope, given: Any = (), **options: Any) -> Setting:
    """Return a scope, with the keywords of `derive`, as data that a page can hold."""
    scope = scope.extend(define=options.pop("define", None), given=given)
    return {**copy.deepcopy(scope.data), "given": scope.given, **options}


def open_alphabet() -> Vocabulary:
    """Return the words of a setting with no names, in which any free letter may be typed."""
    letters = {
        name: Word("index" if name in USUAL_INDICES else "letter", name)
        for name in (*GREEK, *ascii_letters)
        if name not in ("d", "e", "delta", "pi", "sigma", "Sigma")
    }
    arrays = {name: Word("callable", name) for name in NOTATION["array_functions"]}
    return built_in() | arrays | spelt(letters)


class Names:
    def __init__(self, setting: Setting, open_ended: bool = False) -> None:
        """With `open_ended`, a name that has no meaning yet is taken to be a real number."""
        self.setting: Setting = {part: {} for part in PARTS} | {"given": []}
        self.setting |= copy.deepcopy(setting)
        self.open_ended = open_ended
        # An exercise's task settles what a bare ∇ or prime, and a bare Σ, leave unsaid.
        self.differentiated_by = ""
        self.primed_by = ""  # what the primes of the line being read are by
        self.free_indices: set[str] = set()
        self.ranges = {name: _range(ends) for name, ends in self.setting["indices"].items()}
        self.shapes: dict[str, Shape] = dict.fromkeys(self.setting["variables"], ())
        self.given_ranges: set[str] = set()  # indices whose range the reader has stated
        self.guessed_ranges: set[str] = set()  # and those that took theirs from their first use
        self.functions: set[str] = set()
        self.of_numbers: set[str] = set()  # the functions that the reader has defined
        self.constants: set[str] = set()  # the names that the reader has called so
        self.arguments: dict[str, str] = {}  # the z of p(z), where p is defined from z
        self.definitions: dict[str, str] = {}
        for key in list(self.setting["declare"]):
            self._enter(key)
        for key, body in self.setting["define"].items():
            self.definitions[self._enter(key)] = body
        for ends in list(self.ranges.values()):
            self._enter_sizes(ends)

    def _enter(self, key: str) -> str:
        name, axes, parameters = KEY.findall(key)[0]
        if name == "O":
            raise Unreadable("$O$ is kept for remainders. Choose another letter.")
        if parameters:
            self.functions.add(name)
        else:
            sizes = [size.strip() for size in axes.split(",") if size.strip()]
            self.shapes[name] = tuple(self.ranges.get(size, ("1", size)) for size in sizes)
            for ends in self.shapes[name]:
                self._enter_sizes(ends)
        return name

    def _enter_sizes(self, ends: Range) -> None:
        for name in re.findall(r"[^\W\d]\w*", " ".join(ends)):
            if name not in self:
                self.shapes[name] = ()
                self.setting["declare"][name] = "size"

    def __contains__(self, name: str) -> bool:
        return name in self.shapes or name in self.ranges or name in self.functions

    def declare(self, key: str, kind: str = "real") -> None:
        self.setting["declare"][key] = kind
        self._refuse_named_entries(self._enter(key))

    def _refuse_named_entries(self, name: str) -> None:
        if self.shapes.get(name) and any(other.startswith(f"{name}_") for other in self.shapes):
            raise Unreadable(
                f"Use ${variable_tex(name)}$ as a list before naming one of its entries."
            )

    def add_index(
        self, letter: str, ends: Range, is_given: bool = False, is_summed: bool = False
    ) -> None:
        if letter not in self.ranges:
            # The x of v_x is likelier a label, and what is said of v_x is not said of v_y.
            if self.open_ended and not (is_given or is_summed or letter in {*USUAL_INDICES, "t"}):
                raise Unreadable(
                    f"If ${variable_tex(letter)}$ is an index, give its range first, as in "
                    "`` c = 1..C ``. For a label, use a number: `` v_1 ``."
                )
            (self.given_ranges if is_given else self.guessed_ranges).add(letter)
        self.setting["indices"][letter] = ", ".join(ends)
        self.ranges[letter] = ends
        self._enter_sizes(ends)

    def define(self, key: str, body: str, shape: Shape = ()) -> None:
        """Give a new name a meaning. The shape is that of the body."""
        self.setting["define"][key] = body
        name = self._enter(key)
        self.definitions[name] = body
        if name in self.shapes:
            self.shapes[name] += shape
        self._refuse_named_entries(name)

    def has_key(self, function: str) -> bool:
        """True if a function has been declared or defined, and not merely announced."""
        keys = [*self.setting["declare"], *self.setting["define"]]
        return any(key.startswith(f"{function}(") for key in keys)

    def is_size(self, name: str) -> bool:
        return self.setting["declare"].get(name) == "size"

    def reached_from(self, text: str) -> set[str]:
        """Return the names in the checker's text, and in the definitions that it leans on."""
        found: set[str] = set()
        waiting = [text]
        while waiting:
            new = {name for name in re.findall(r"\w+", waiting.pop()) if name in self} - found
            waiting += [self.definitions[name] for name in new if name in self.definitions]
            found |= new
        return found

    def numbers_in(self, text: str, axes: int = 0) -> list[str]:
        """Return the free numbers, or arrays of so many axes, that a text varies with."""
        free = self.reached_from(text) & set(self.shapes) - {*self.definitions, *self.constants}
        return sorted(n for n in free if len(self.shapes[n]) == axes and not self.is_size(n))

    def arrays_in_words(self) -> str:
        """Say which names are vectors or matrices, if the setting writes any without subscripts."""
        written = " ".join([*self.definitions.values(), *self.setting["given"]])
        groups: dict[str, list[str]] = {}
        for name, shape in self.shapes.items():
            if shape and (not self.ranges or re.search(rf"\b{name}\b(?!\[)", written)):
                sizes = " by ".join(f"${last}$" for _, last in shape)
                groups.setdefault(sizes, []).append(variable_tex(name))
        phrases = [
            f"{listed(group, 'and')} {'have' if group[1:] else 'has'} {sizes} entries"
            for sizes, group in groups.items()
        ]
        return f"Here {'; '.join(phrases)}." if phrases else ""

    def words(self) -> Vocabulary:
        """Return the spellings of these names, which hide any usual meaning."""
        own = {name: Word("variable", name, len(shape)) for name, shape in self.shapes.items()}
        own |= {name: Word("index", name) for name in self.ranges}
        own |= {name: Word("callable", name) for name in sorted(self.functions)}
        # Where p is an array, the typed letters pi are its entry p_i. The constant is then π.
        entries = [name for name in ("pi", "xi") if self.shapes.get(name[0])]
        # The checker keeps the names sigma and delta, so a reader's own go by their letters.
        own |= {name: own[GREEK[name]] for name in ("sigma", "delta") if GREEK[name] in own}
        return {text: Word("split", text) for text in entries} | spelt(own)

    def vocabulary(self) -> Vocabulary:
        return open_alphabet() | self.words()


def scope_of(setting: Setting) -> Scope:
    kinds: dict[str, Any] = {}
    for key, kind in setting["declare"].items():
        argument = "sizes" if kind == "size" else kind
        kinds[argument] = f"{kinds.get(argument, '')} {key}"
    return Scope(**kinds, **{part: setting[part] for part in (*PARTS[1:], "given")})


def _range(ends: str) -> Range:
    first, _, last = ends.rpartition(",")
    return first.strip() or "1", last.strip()
