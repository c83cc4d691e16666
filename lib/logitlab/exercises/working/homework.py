"""A derivation in a setting of the reader's own, which they describe in plain words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..typed.notation import Tree, Vocabulary, Word, head_of, is_numeral, variable_tex
from ..typed.reading import read_line
from ..typed.tidying import refuse_if_long
from ..typed.typesetting import line_tex, tex
from ..verdict import Unreadable, is_blank, listed
from .beyond import refuse_limiting_words, refuse_what_is_beyond
from .clauses import Clause, clauses_of, refuse_limiting_clauses
from .definitions import bring_in_function, define, is_definition, without_arguments
from .lines import LineVerdict, Working, split_lines, summary
from .names import USUAL_INDICES, Names
from .steps import Step, judge
from .translation import Translation

DESCRIPTION = re.compile(r"(.+?) (?:is|are|be) (?:an? |any )?(.+)")
INDEX_RANGE = re.compile(
    r"(.+?)(?: (?:runs? |goes )?from (\w+) to | ?= ?(\w+)[ ,]*(?:\.\.\.?|…)[ ,]*)(\w+)"
)
# What may be said of a name, and the kind that the checker then gives it.
KINDS = {
    r"positive (?:whole number|integer)s?|sizes?|natural numbers?": "size",
    r"real(?: numbers?)?|numbers?|constants?": "real",
    r"positive(?: numbers?)?": "positive",
    r"non-?negative(?: numbers?)?": "nonnegative",
    r"(?:either )?0 or 1|binary": "binary",
    r"whole numbers?|integers?": "integer",
}
VECTOR = re.compile(r"vectors?(?: of (?:length|size) (\w+))?")
MATRIX = re.compile(r"(\w+) ?(?:by|x|×) ?(\w+) matri(?:x|ces)")
FUNCTION = re.compile(r"(?:smooth |differentiable )?functions?( of two (?:variables|numbers))?")
FIXED = re.compile(r"fixed|(?:one )?particular(?: index)?")
# Letters that lose their usual meaning once the reader describes them.
SPARE = {"d": "d", "e": "e", "σ": "σ", "sigma": "σ", "δ": "δ", "delta": "δ"}
HOW_TO_DESCRIBE = (
    "A name can be real, positive, non-negative, 0 or 1, a whole number, a function, "
    "a vector of length D, or an N by D matrix."
)
INDEX_OR_INTERVAL = "Write `` t = 1..T `` for whole numbers, or `` 0 <= x <= 1 `` for an interval."
NOT_EVERY_ENTRY = "Only a whole list can be described. For some entries, write as in `` p_1 > 0 ``."
NOT_A_NUMBER = (
    "An entry of a list is a number. For a list of vectors, say `` x is an N by D matrix ``: its "
    "rows are then `` x_i ``."
)
ONLY_AN_INDEX = "An index takes all its values, unless you say `` k is fixed ``. Or give its range."
NOT_MET = (
    "No numbers were found that meet this together with the lines above. A hypothesis with an "
    "index holds for all its values, unless you say `` k is fixed ``."
)


@dataclass(frozen=True)
class Checked:
    given: list[LineVerdict]
    lines: list[LineVerdict]
    status: str  # as a Verdict's
    message: str
    words: Vocabulary  # the reader's names, with which the page shows lines as they are typed


def check(given: str | Sequence[str], lines: str | Sequence[str]) -> Checked:
    names = Names({}, open_ended=True)
    try:
        given, lines = split_lines(given), split_lines(lines)
    except Unreadable as reason:
        return Checked([], [], "unreadable", str(reason), {})
    read = [_take_in(text, names) for text in given]
    if faulty := [n for n, line in enumerate(read, 1) if line.status == "unreadable"]:
        return Checked(read, [], "unreadable", f"See line {faulty[0]} of what is given.", {})
    described = set(names.shapes)
    verdicts = list(Working(names).check(lines))
    status, message = summary(verdicts) or ("right", "Every line is proved.")
    if not any(line.status == "follows" for line in verdicts) and status == "right":
        status, message = "unfinished", "No line claims anything yet."
    assumed = [n for n in names.shapes if n not in {*described, *names.definitions}]
    if reals := [variable_tex(name) for name in assumed if not names.is_size(name)]:
        message += f" Nothing is given about {listed(reals, 'or')}: any real values are allowed."
    if sizes := [variable_tex(name) for name in assumed if names.is_size(name)]:
        message += f" A length such as {listed(sizes, 'or')} is any whole number from 1 up."
    return Checked(read, verdicts, status, message, names.words())


def _take_in(text: str, names: Names) -> LineVerdict:
    if is_blank(text):
        return LineVerdict("blank")
    try:
        refuse_if_long(text)
        words = re.sub("^[Ll]et ", "", " ".join(text.split())).rstrip(". ")
        if found := INDEX_RANGE.fullmatch(words):
            return _index(found[1], found[2] or found[3], found[4], bool(found[2]), names)
        if found := DESCRIPTION.fullmatch(words):
            return _describe(found[1], found[2], names)
        return _suppose(text, names)
    except Unreadable as reason:
        return LineVerdict("unreadable", "", str(reason))


def _index(letters: str, first: str, last: str, in_words: bool, names: Names) -> LineVerdict:
    ends = [_size(first, names), _size(last, names)]
    new, may_be_interval = _new_names(letters, names), in_words or ends == ["0", "1"]
    for letter, indices in new:
        if indices or not letter.isalpha() or (may_be_interval and letter not in {*USUAL_INDICES}):
            raise Unreadable(INDEX_OR_INTERVAL)
        names.add_index(letter, (ends[0], ends[1]), is_given=True)
    shown = ", ".join(variable_tex(letter) for letter, _ in new)
    return LineVerdict("given", rf"{shown} = {tex(ends[0])}, \dots, {tex(ends[1])}")


def _size(text: str, names: Names) -> str:
    is_free = re.fullmatch("[A-Za-z]", text) and text not in names
    if not (re.fullmatch("0|[1-9][0-9]{0,3}", text) or is_free or names.is_size(text)):
        raise Unreadable("A length, or the end of a range, is a whole number or a new letter.")
    return text


def _describe(subjects: str, description: str, names: Names) -> LineVerdict:
    if FIXED.fullmatch(description):
        return _fix(subjects.strip(), names)
    kind, ending = _kind_of(description, names)
    new = _new_names(subjects, names)
    for name, indices in new:
        if len(set(indices)) < len(indices) or _is_one_entry(["index", name, *indices], names):
            raise Unreadable(NOT_EVERY_ENTRY)
        if indices and ending:
            raise Unreadable(NOT_A_NUMBER)
        if description.startswith("constant"):
            names.constants.add(name)
        if indices:
            Translation(names).declare_array(name, indices, kind)
        else:
            names.declare(name + ending, kind)
    shown = ", ".join(tex(["index", name, *at] if at else name) for name, at in new)
    # The description has matched one of our patterns, so it is safe inside a formula.
    return LineVerdict("given", rf"{shown}\text{{: {description}}}")


def _is_one_entry(tree: Tree, names: Names) -> bool:
    """True for p_k where k is fixed: what is said of it is not said of the other entries."""
    return head_of(tree) == "index" and any(at in names.setting.get("fixed", []) for at in tree[2:])


def _kind_of(description: str, names: Names) -> tuple[str, str]:
    """Return the checker's kind for a name so described, and its shape or parameters."""
    if vector := VECTOR.fullmatch(description):
        return "real", f"[{_size(vector[1] or 'D', names)}]"
    if matrix := MATRIX.fullmatch(description):
        return "real", f"[{_size(matrix[1], names)}, {_size(matrix[2], names)}]"
    if function := FUNCTION.fullmatch(description):
        return "real", "(u, v)" if function[1] else "(u)"
    for pattern, kind in KINDS.items():
        if re.fullmatch(pattern, description):
            return kind, ""
    raise Unreadable(HOW_TO_DESCRIBE)


def _fix(letter: str, names: Names) -> LineVerdict:
    if not re.fullmatch("[a-z]", letter) or letter in names.shapes:
        raise Unreadable("Only an index, such as $k$, can be fixed.")
    names.add_index(letter, Translation(names).usual_range(letter))
    names.setting["fixed"] = [*names.setting.get("fixed", []), letter]
    return LineVerdict("given", rf"{letter}\text{{: one particular index}}")


def _new_names(text: str, names: Names) -> list[tuple[str, list[str]]]:
    """Read "x, y and p_k": each name, with its indices."""
    found = []
    words = re.findall(r"(?:[^,{}]|\{[^{}]*\})+", re.sub(r"\band\b", ",", text))
    for word in filter(str.strip, words):
        known = names.vocabulary() | {text: Word("letter", name) for text, name in SPARE.items()}
        sides, remark = read_line(word, known)
        (mark, tree), *more = sides or [("", "0")]
        if mark or remark or re.search("[:#]", word):
            raise Unreadable("A description cannot be limited by words. Begin it with the names.")
        pieces = tree[1:] if head_of(tree) == "index" else [tree]
        name, *indices = map(str, pieces)
        if more or not all(isinstance(piece, str) for piece in pieces) or is_numeral(name):
            shown = line_tex([("", tree), *more])
            raise Unreadable(f"${shown}$ is not a name. Use a letter, perhaps with subscripts.")
        if indices and all(map(is_numeral, indices)):
            if names.shapes.get(name):
                raise Unreadable(NOT_EVERY_ENTRY)
            name, indices = f"{name}_{''.join(indices)}", []
        if name in names:
            raise Unreadable(f"${tex(name)}$ has a meaning already. Describe it before it is used.")
        found.append((name, indices))
    return found


def _limits_an_index(clause: Clause, names: Names) -> bool:
    """True for `k <= 3`, which would be supposed of every k and so say that the list is short."""
    general = names.ranges.keys() - names.setting.get("fixed", [])
    pieces = clause.parts()
    is_about_entries = any(head_of(part) in ("index", "range", "except") for part in pieces)
    return not is_about_entries and any(str(part) in general for part in pieces)


def _suppose(text: str, names: Names) -> LineVerdict:
    refuse_what_is_beyond(text, names)
    refuse_limiting_words(text)
    names.primed_by = ""
    bring_in_function(text, names)
    sides = read_line(without_arguments(text, names), names.vocabulary()).sides
    if any(mark == "so" for mark, _ in sides[1:]):
        raise Unreadable("A hypothesis cannot be an implication. Give one statement on each line.")
    if any(mark == "if" for mark, _ in sides):
        raise Unreadable("Give each hypothesis with no `` if `` or `` for ``.")
    clauses = clauses_of(sides) if sides else []
    for clause in clauses:
        refuse_limiting_clauses(clause, clauses)
        if _limits_an_index(clause, names):
            raise Unreadable(ONLY_AN_INDEX)
        may_define = len(clause.sides) == 2 and not _is_one_entry(clause.sides[0][1], names)
        if may_define and is_definition(clause.sides, names, follows_one=True):
            define(clause.sides[0][1], clause.sides[1][1], names)
            continue
        names.setting["given"].append(Working(names).statement(clause.sides))
        finding = judge(names.setting, Step("0", "=", "0"))
        if finding.status != "follows":
            names.setting["given"].pop()
            raise Unreadable(NOT_MET if finding.lacks_witness else finding.message)
    return LineVerdict("given", line_tex(sides) if sides else "")
