"""Names that the reader brings in: `let u = 1 + e^-z`, `r_i = y_i - p_i`, `f(x) = x^2`."""

import re

from ..typed.notation import Tree, Vocabulary, Word, head_of, is_numeral, parts, variable_name
from ..typed.tidying import tidy
from ..verdict import Unreadable
from .names import Names
from .translation import Translation

USUAL_VARIABLES = "tuvwxyz"
NEW_FUNCTION = re.compile(r"\s*(?:[Ll]et|[Dd]efine)?\s*([^\W\d_]+)\s*\([\w\s,]+\)\s*=")


def bring_in_function(text: str, names: Names) -> None:
    """Note that the f of `f(x) = …` is a function, before the line is read."""
    found = NEW_FUNCTION.match(tidy(text))
    word = names.vocabulary().get(found[1]) if found else None
    if word and word.kind == "letter":
        names.functions.add(word.name)


def vocabulary_for(text: str, names: Names) -> Vocabulary:
    """Return what a line may hold. In `let d = …` the d is a letter like any other."""
    claimed = re.findall(r"\b(?:[Ll]et|[Ww]here) +([de])(?=_| *=)", text)
    return {
        **names.vocabulary(),
        **{one: Word("letter", one) for one in claimed if one not in names},
    }


def is_definition(sides: list[tuple[str, Tree]], names: Names, follows_one: bool = False) -> bool:
    """True if a chain begins by setting a new name equal to something.

    What comes after "so" is a claim. So is what comes after "and", unless it follows a definition.
    """
    marks = ("", "let", "and", "both") if follows_one else ("", "let")
    if len(sides) < 2 or sides[1][0] != "=" or sides[0][0] not in marks:
        return False
    target = sides[0][1]
    if head_of(target) == "index" and names.shapes.get(str(target[1])):
        return False  # u_1 is an entry of u, and no new name
    name = _name_of(target)
    if head_of(target) == "call" and name not in names.functions:
        return False  # det(A) = 1 says something of A
    is_new = name not in names or (name in names.functions and not names.has_key(name))
    is_asked_for = sides[0][0] == "let" or name not in parts(sides[1][1])
    return bool(name) and is_new and is_asked_for


def define(target: Tree, body: Tree, names: Names) -> None:
    name, letters = _name_of(target), [str(one) for one in target[2:]] if head_of(target) else []
    if any(name in (part, _name_of(part)) for part in parts(body)):
        raise Unreadable("A new name cannot be defined in terms of itself.")
    if head_of(target) == "call":
        if any(_is_a_point(letter, body, names) for letter in letters):
            raise Unreadable(f"For a value at one point, say first `` {name} is a function ``.")
        term = Translation(names).within(*letters)(body)
        if term.shape:
            raise Unreadable("A function of your own must give a number.")
        names.of_numbers.add(name)
        names.define(f"{name}({', '.join(letters)})", term.text)
        return
    translate, letters = Translation(names), [] if "_" in name else letters
    for letter in letters:
        if letter in names.setting.get("fixed", []):
            raise Unreadable("A definition is of every entry, so it cannot use a fixed index.")
        if letter not in names.ranges:
            names.add_index(letter, translate.range_in(letter, body))
    term = translate(body)
    names.define(f"{name}[{', '.join(letters)}]" if letters else name, term.text, term.shape)


def _is_a_point(letter: str, body: Tree, names: Names) -> bool:
    """True for the a of f(a) = 0, which the body does not vary with, or an a with one value."""
    is_a_number = letter in names.definitions and not names.numbers_in(letter)
    is_a_variable = letter in {*USUAL_VARIABLES} and letter not in names
    return is_a_number or not (is_a_variable or letter in parts(body))


def _name_of(target: Tree) -> str:
    """Return the name in u, u_1, r_i or f(x); for anything else, ""."""
    if isinstance(target, str):
        return "" if is_numeral(target) else target
    head, *pieces = target
    if head not in ("index", "call") or not all(isinstance(piece, str) for piece in pieces):
        return ""
    name, *letters = pieces
    if head == "index" and all(map(is_numeral, letters)) and not is_numeral(name):
        return variable_name(f"{name}_{''.join(letters)}")
    return "" if any(map(is_numeral, pieces)) else name


def without_arguments(text: str, names: Names) -> str:
    """Write p for p(z), where p is defined from z: nobody brackets a lone letter in a product.

    A name keeps the first argument that it is given, or y(a) would be y(x). A constant is a point
    and no argument. With a prime, the argument must be what the prime differentiates by.
    """
    words: dict[str, Word] = names.words()

    def plain(found: re.Match[str]) -> str:
        name, argument = (words.get(found[group]) for group in ("name", "argument"))
        if not (name and argument and name.kind == "variable"):
            return found[0]
        if argument.name not in names.reached_from(name.name) - {name.name}:
            return found[0]
        if not any(names.numbers_in(argument.name, axes) for axes in range(3)):
            return found[0]
        by = [names.differentiated_by] if names.differentiated_by else names.numbers_in(name.name)
        if "'" in found["before"] and argument.name not in by:
            return found[0]
        usual = names.arguments.setdefault(name.name, argument.name)
        return f"{found['before']} " if argument.name == usual else found[0]

    spellings = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    name = rf"(?:(?<![A-Za-z])|(?<=\bd))(?P<name>{spellings})(?:_\{{[^{{}}]*\}}|_\w+)?'*"
    return re.sub(rf"(?P<before>{name})\(\\?(?P<argument>\w+)\)", plain, text)
