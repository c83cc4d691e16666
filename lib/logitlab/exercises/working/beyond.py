"""Refuse what a line holds that the checker cannot read, before it is dropped or misread.

The grammar is lenient: it takes any letters for a product, drops layout and skips remarks. Here
each of those must be seen to be harmless.
"""

import re

from ..typed.notation import NOTATION
from ..typed.tidying import refuse_if_long, tidy
from ..typed.tokens import longest
from ..verdict import Unreadable
from .names import Names

NOT_A_POWER = (
    "A raised bracket may be a label or an order. Write `` x^2 ``, `` x_2 `` or `` f'' ``."
)
MARK = re.compile("|".join(pattern for _, pattern, _ in NOTATION["marks"]))
JOINING = "|".join(pattern for name, pattern, _ in NOTATION["marks"] if name.isalpha())
# What tidying would turn into something else, and so is looked for as it was typed.
AS_TYPED = {
    r"≈|\\approx|~=|(?i:^\s*(?:about|around|roughly|approximately) )": (
        "Only exact statements are checked, and “about” is not one."
    ),
    r"^\s*[0-9]+!=|\bn!= ": "A factorial cannot be checked. Or put spaces round `` != ``.",
    "%": "Write a percentage as a fraction. A remainder cannot be checked.",
    r"[^\W\d]\^\([0-9]\)\s*\(": NOT_A_POWER,
    r"\+-|-\+": "Take one sign at a time. To add a negative number, bracket it: `` x + (-1) ``.",
    r"[^\W\d]\*(?: *\+| +[-−] )|\^[-+] +[-+−]": (
        "A star or a raised sign makes no new name. Use a subscript: `` x_0 ``."
    ),
}
TERM = r"(?:[^,()+-]|(?<=\^)-|\([^()]*\))+"
UNSUPPORTED = {
    rf"(?:[Ss]um|prod)\({TERM}(?:(?<!\^)[-+]{TERM})+\)(?: *\^|[ */(]*\w_)": (
        "Show where the sum ends: `` sum_i (x_i - m)^2 `` or `` (sum_i (x_i - m))^2 ``."
    ),
    r"^\s*\+": "Keep a whole side on one line.",
    r"(?:Δ|Delta) *(?:[^\W\d_](?![a-z])|theta)": "Give a change one letter, such as `` h ``.",
    r"\bor\b": "“Or” cannot be checked. Take one case at a time, with `` if ``.",
    r"\[\s*\[.*,": "A matrix cannot be written out. Name it, and give entries: `` A_12 = 3 ``.",
    r"[\w)\]}] +(?:at|in|is|no|of|on) ": (
        "Words such as “at” and “in” cannot be checked. For one case, write `` … if x = 0 ``."
    ),
    rf"[<>=≤≥≠].*(?:{JOINING}) *[<>≤≥≠]": "Write both sides of each comparison: `` x < 1 ``.",
    rf"[<>=≤≥≠].*\b(?:{JOINING})(?<![,;]) *[Ii]f\b": "Begin a new line for a new condition.",
    r"(?:[^\W\de]|_\w|\})\^[({] *[(\[][^()]*[)\]] *[)}]": NOT_A_POWER,
    r"(?:[Ss]um|prod|int|[∑Σ∏Π∫])_(?:\([^()]*\)|\{[^{}]*\}|[^\s({]*)(?:\^|\.\.)"
    r"(?:\w+[-+]|[0-9]+[A-Za-zπ]+ +[^\sd=<>≤≥≠+-])": (
        "Put the whole upper end in brackets: `` sum_(k=1)^(n+1) ``."
    ),
}
LETTERS_IN_A_WORD = 3  # so many in a row, not all of them names, are a word and no product
LETTERS_IN_A_FUNCTION = 2  # and so many before a bracket
LABEL = re.compile(r"_[{(]?(?:min|max|new|next|net|init|int|true|total)(?![\w(])")
GAP = re.compile(r"[&~]|\\\\|\\q?quad|(?<=[^\s.])\.\s|\t| {3}")
STYLED = re.compile(r"\\(?:math(?:bf|sf|cal)|boldsymbol|bm|vec)\s*\{\s*(\\?\w+)\s*\}|([𝐀-𝟋])")
BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)\s*\{\s*\\?(\w+)\s*\}")
# Two statements, or two factors, with only a gap between them. Each relation stands as "=".
JOINED = re.compile(r"[\w)\]}|'] *¦[¦ ]*[\w(\[{|]|=[^=]*[\w)\]}|'] *¦[¦ ]*-.*=")
BOTH_WAYS = re.compile(r"<==?>|[⇔⟺]|\\(?:iff|Leftrightarrow|Longleftrightarrow)")
PYTHON_SUM = re.compile(r"sum\((.*) for ([a-z]) in range\(([A-Z])\)\)")
DENIAL = re.compile(r"(?i)\b(?:not|no|never|false|untrue|wrong|incorrect)\b|n['’]t\b")
# A remark that has closed, drawn a conclusion or met a relation sign, and so hides a claim.
REMARK_GOES_ON = re.compile(
    r"(?i)^[(\[](?:[^()\[\]]*[)\]]\W*\w|(?!.*[)\]]\W*$))|^//\s*[^\sa-z]"
    r"|(?:[⇒;]|, (?:and|but) |\b(?:so|hence|thus|then|therefore)\b).*[=<>≤≥≠]"
    r"|^by(?: (?!with |at |for )(?:[a-z'’-]{2,}|\([0-9.]+\)))+ *[=<>≤≥≠]"
)
# All that may be said around a hypothesis or a definition. Other words might limit it.
HARMLESS = re.compile(
    r"(?i)for (?:all|each|every)(?: real)?(?:,? (?:and )?\w\b)+|[ ,.:()\[\]]"
    r"|\b(?:by|the|we|first|next|now|then|let|given|hypothesis|suppose"
    r"|assum(?:e|ed|ption)|defin(?:e|ition)|substitut(?:e|ion))\b"
)


def refuse_what_is_beyond(text: str, names: Names) -> None:
    refuse_if_long(text)
    before, typed, after = _cut(text)
    if DENIAL.search(before):
        raise Unreadable("Words cannot deny a line. Write what does hold, perhaps with `` != ``.")
    if REMARK_GOES_ON.search(after):
        raise Unreadable("The line goes on after a remark. Put the remark last, after `` # ``.")
    plain = tidy(typed, names.vocabulary())
    for table, searched in ((AS_TYPED, typed), (UNSUPPORTED, plain)):
        for pattern, reason in table.items():
            if re.search(pattern, searched):
                raise Unreadable(reason)
    _refuse_lost_layout(typed)
    _refuse_bold_numbers(typed, names)
    _refuse_counting_from_zero(typed, names)
    for word in sorted(set(re.findall(r"\\([A-Za-z]+)", typed)) - names.vocabulary().keys()):
        if re.search(rf"(?<![A-Za-z]){word}(?![A-Za-z])", plain):
            raise Unreadable(f"`` \\{word} `` is not a function that the checker knows, or a sign.")
    words = re.findall(r"(?<![A-Za-z_])(?<!_[{(])([A-Za-z]+)([(\[]?)", plain)
    for word, bracket in words if names.open_ended else []:
        if not MARK.fullmatch(word):
            _refuse_if_unknown(word, bracket, names)
    if names.open_ended:
        _refuse_undescribed_functions(plain, names)
        if LABEL.search(plain):
            raise Unreadable("A subscript cannot be a word. For a label, use a number: `` x_0 ``.")


def has_a_statement_in_its_remark(text: str) -> bool:
    """True for "… since x > 0", which looks checked and is not."""
    return bool(re.search("[=<>≤≥≠]", _cut(text)[2].partition("//")[0]))


def refuse_limiting_words(text: str) -> None:
    """A claim is only the stronger without its remark, but a hypothesis would say too much."""
    before, typed, after = _cut(text.partition("#")[0])
    if BOTH_WAYS.search(typed):
        raise Unreadable("A hypothesis or a definition cannot be one side of an equivalence.")
    if HARMLESS.sub("", f"{before} {after.partition('//')[0]}"):
        raise Unreadable(
            "A hypothesis or a definition cannot be limited by words. If they are only a remark, "
            "put them after `` # ``."
        )


def _cut(text: str) -> tuple[str, str, str]:
    """Return the words before the mathematics, the mathematics, and the words up to any #."""
    rest = re.sub(NOTATION["lead_in"], "", text)
    typed = re.split(NOTATION["remark"], rest)[0]
    after = re.sub(r"\\(?:text|q?quad|[dtc]?frac|sqrt)|[{}]", " ", rest[len(typed) :])
    return text.removesuffix(rest), typed, tidy(after.partition("#")[0]).lstrip(" ,")


def _refuse_lost_layout(typed: str) -> None:
    """Gaps and typefaces are dropped, which must not join two statements or two names."""
    if JOINED.search(MARK.sub("=", tidy(GAP.sub(" ¦ ", typed)))):
        raise Unreadable("Put `` and `` between two statements, or `` * `` in a product.")
    for found in STYLED.finditer(typed):
        letter = found[1] or tidy(found[2])
        if re.search(rf"(?<![\w\\]){re.escape(letter)}(?![\w\[])", STYLED.sub(" ", typed)):
            raise Unreadable(
                f"A typeface makes no new name: use `` {letter} `` for one thing only."
            )


def _refuse_bold_numbers(typed: str, names: Names) -> None:
    """A bold letter is meant as a vector or matrix, and so must be one, or be about to be."""
    for found in BOLD.finditer(typed):
        word = names.vocabulary().get(found[1])
        is_a_number = word and word.kind in ("variable", "letter", "index") and not word.axes
        if is_a_number and not re.match(r"[\s&:]*=", typed[found.end() :]):
            raise Unreadable(f"Say first that `` {found[1]} is a vector ``, or write it plainly.")


def _refuse_counting_from_zero(typed: str, names: Names) -> None:
    """Python's range starts at 0. That is all one only for a subscript that runs over it all."""
    for body, letter, size in PYTHON_SUM.findall(typed):
        rest = re.sub(r"_\w+|_\{[\w, ]+\}|\[[A-Za-z, ]+\]", " ", body)
        if names.ranges.get(letter) != ("1", size) or re.search(rf"\b\d*{letter}\b", rest):
            raise Unreadable(f"Lists count from 1 here. Write `` sum_({letter}=1)^{size} ``.")


def _refuse_undescribed_functions(plain: str, names: Names) -> None:
    """A new letter that is used again and again, and always before a bracket, is a function."""
    known = names.vocabulary()
    calls = re.findall(r"(?<![^\W\d])([^\W\d_]) *\(", plain)
    for letter in sorted(set(calls) & known.keys()):
        is_new = known[letter].kind == "letter"
        if is_new and 1 < calls.count(letter) == plain.count(letter):
            raise Unreadable(
                f"Say first that `` {letter} is a function ``, or put `` * `` in a product."
            )


def _refuse_if_unknown(word: str, bracket: str, names: Names) -> None:
    known, rest, run = names.vocabulary(), word, ""
    if bracket == "[" and len(word) == 1 and word != "d" and word not in names:
        raise Unreadable(f"Say first that `` {word} is a vector ``, or put `` * `` in a product.")
    while rest:
        piece = longest(rest, known) or rest[0]
        rest, run = rest[len(piece) :], run + piece if len(piece) == 1 and piece != "d" else ""
        fewest = LETTERS_IN_A_FUNCTION if bracket and not rest else LETTERS_IN_A_WORD
        if len(run) >= fewest and not all(letter in names for letter in run):
            raise Unreadable(
                f"`` {word} `` is not a function that the checker knows. If it is a product, put "
                "spaces between its letters; if it is a word, put it after `` # ``."
            )
