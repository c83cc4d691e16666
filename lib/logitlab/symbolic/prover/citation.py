"""An earlier result, carried into another derivation where its hypotheses are shown to hold."""

import ast
from collections.abc import Iterator, Mapping

from sympy import Expr

from ..errors import DerivationError, Unmet
from ..language.analysis import replacement
from ..language.calculus import derivative
from ..language.chains import (
    Record,
    chains_of,
    chosen_names,
    claims_of,
    declarations_of,
    stated_names,
)
from ..language.facts import Fact, range_facts
from ..language.functions import Formula
from ..language.meaning import Condition, Meaning
from ..language.reader import Reader
from ..language.syntax import Tree, head, parse, remainder, text_of
from ..language.tensors import Tensor
from ..language.terms import is_whole
from .conditions import fact_of, read_statement, unmet
from .rules.assuming import assume
from .rules.context import Context
from .search import prove


def cite(known: Context, here: Meaning, source: Record, changes: Mapping[str, str]) -> list[Fact]:
    """The source's conclusions with the changes made. Raises if a hypothesis is not shown.

    A conclusion is read afresh, and may then need more than it did: `x**(2/N)` is x at N = 2, but
    needs x > 0 while N is a symbol. So its denominators, roots and logarithms are checked again.
    """
    there = Reader(declarations_of(source))
    letters = _carry_over(known, here, there, source, changes)
    for text in source.get("given", []):
        if not _holds(known, there, text, {}):
            raise Unmet(f"its hypothesis `{text}`")
    unknown = set(chosen_names(source))
    found, failed = list[Fact](), list[str]()
    for chain in chains_of(source):
        if missing := [text for text in chain.when if not _holds(known, there, text, letters)]:
            failed.append(f"its hypothesis `{missing[0]}`")
            continue
        for left, relation, right in claims_of(chain):
            plain = not any(remainder(t)[1] or text_of(t) in ("oo", "-oo") for t in (left, right))
            if plain and unknown.isdisjoint(there.vocabulary.free(ast.Tuple([left, right]))):
                (a, first), (b, second) = (there.read(tree, letters) for tree in (left, right))
                if need := _lacking(known, found, first + second):
                    failed.append(f"its condition {need}")
                else:
                    found.append(fact_of(a, relation, b))
    if failed and not found:
        raise Unmet(failed[0])
    return found


def _lacking(known: Context, earlier: list[Fact], conditions: list[Condition]) -> str:
    """A sign that is not shown, even with the source's earlier conclusions."""
    if left := list(unmet(known, (c for c in conditions if c.kind == "sign"))):
        return next((c.need for c in unmet(assume(known, *earlier), left)), "")
    return ""


def _holds(known: Context, there: Meaning, text: str, letters: Mapping[str, Tensor]) -> bool:
    facts, conditions = read_statement(there, parse(text), letters)
    makes_sense = next(unmet(known, conditions), None) is None
    return makes_sense and all(prove(known, fact.term, fact.relation) for fact in facts)


def _carry_over(
    known: Context, here: Meaning, there: Meaning, source: Record, changes: Mapping[str, str]
) -> dict[str, Tensor]:
    """Give each of the source's names its value here. Returns those of its general letters."""
    names = there.vocabulary.names
    stated = stated_names(source) - set(chosen_names(source)) | set(source.get("sizes", {}))
    chosen = {head(parse(key))[0]: (parse(key), parse(text)) for key, text in changes.items()}
    free = [name for name in names if name in stated and names[name].kind != "defined"]
    for name in chosen:
        if name not in free:
            raise DerivationError(f"it has no free name {name} to replace, only {', '.join(free)}")
    cases = [parse(text) for chain in chains_of(source) for text in chain.when]
    pointwise = there.vocabulary.free(ast.Tuple(cases))
    fixed = source.get("fixed", [])
    letters = {}
    # A name comes after those in its shape or range, each of which brings in fewer names.
    free.sort(key=lambda name: len(there.vocabulary.free(ast.Name(name))))
    for name in free:
        entry = names[name]
        if name not in chosen:
            optional = entry.is_letter and name not in fixed
            if optional and not (name in pointwise and name in here.vocabulary.names):
                continue
            if name not in here.vocabulary.names:
                raise DerivationError(f"say what its {name} stands for here")
            same = parse(entry.key if entry.form == "()" else name)
            chosen[name] = (same, same)
        target, tree = chosen[name]
        if entry.form == "()" and isinstance(target, ast.Name) and isinstance(tree, ast.Name):
            target, tree = (ast.Call(f, list(entry.arguments), []) for f in (target, tree))
        with here.collecting() as conditions:
            value = replacement(here, target, tree, here.base, there)
        conditions = [c for c in conditions if c.kind != "kink"]
        conditions += _declared(known, there, source, name, value, tree)
        if failure := next(unmet(known, conditions), None):
            raise Unmet(failure.need)
        if entry.is_letter and name not in fixed and isinstance(value, Tensor):
            letters[name] = value
        else:
            there.base[name] = value
    return letters


def _declared(
    known: Context, there: Meaning, source: Record, name: str, value: Tensor | Formula, tree: Tree
) -> Iterator[Condition]:
    """What the source's declaration of a name asks of the value put in its place."""
    kind, text = there.vocabulary[name].kind, text_of(tree)
    term: Expr = value.body if isinstance(value, Formula) else value.entry
    if kind in ("integer", "size", "index", "binary") and not is_whole(term):
        raise DerivationError(f"its {name} is a whole number, and `{text}` may not be")
    if kind in ("positive", "size"):
        yield Condition(Fact(term, ">"), f"`{text} > 0`")
    elif kind == "nonnegative":
        yield Condition(Fact(term, ">="), f"`{text} >= 0`")
    elif kind == "binary":
        yield Condition(Fact(term * (1 - term), "="), f"`{text}` to be 0 or 1")
    elif kind in ("index", "variable"):
        for fact in range_facts(there.ranging(name, there.base), term):
            yield Condition(fact, f"`{text}` to be in the range of its {name}")
    if name in source.get("sizes", {}) and known.normal(term) not in source["sizes"][name]:
        raise DerivationError(f"it was proved only for {name} in {source['sizes'][name]}")
    count = source["evidence"].get("smooth", {}).get(name)
    if count is None and source["evidence"].get("theorems"):
        count = 0  # a theorem's instance does not show the continuity that the theorem asks for
    if isinstance(value, Formula) and count is not None:
        if not known.regular(term, set(value.parameters), smooth=count > 0):
            raise DerivationError(f"it needs `{text}` to be {'smooth' if count else 'continuous'}")
        for parameter in value.parameters:
            slope = term
            for _ in range(count):
                slope = derivative(slope, parameter)
            known.smoothness.note(slope)
