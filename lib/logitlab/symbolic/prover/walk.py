"""Walks a derivation at one choice of sizes, and keeps what each step may use.

A step may use the hypotheses, the theorems and results that are named for it, and the conclusion
of each earlier chain whose steps were all accepted. Nothing is derived from facts that are seen to
contradict each other.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp

from ..errors import DerivationError, Exhausted, Undecided, Unmet
from ..language.ambiguity import refuse_hidden_dependence
from ..language.analysis import replacement
from ..language.chains import (
    Chain,
    Record,
    chains_of,
    claims_of,
    declarations_of,
    shown_trees,
    size_choices,
)
from ..language.facts import ALLOWED, Fact, has_a_value
from ..language.functions import Formula
from ..language.meaning import Condition
from ..language.reader import Reader
from ..language.subterms import variables_in
from ..language.syntax import Tree, head, parse, remainder, text_of
from ..language.tensors import Tensor
from ..language.terms import Variable, is_infinite, symbols
from . import smoothness, steps
from .choosing import refuse_holding_still, refuse_unchosen
from .citation import cite
from .conditions import fact_of, read_statement, unmet
from .rules.assuming import assume, awakened, provided
from .rules.context import Context
from .steps import Attempt, Obligation, Side

Resolver = Callable[[str], Record]


@dataclass(frozen=True)
class Standing:
    """What may be used at some point, and how much of it was supposed rather than shown."""

    known: Context
    supposed: tuple[Fact, ...] = ()
    spoken_of: frozenset[str] = frozenset()
    particular: frozenset[Variable] = frozenset()  # the letters that stand for one value each


def smoothness_for(record: Record, resolve: Resolver) -> dict[str, int]:
    """How smooth the proofs take the unspecified functions to be, at any of the sizes."""
    found: dict[str, int] = {}
    functions = [e for e in declarations_of(record).names.values() if e.form == "()" and not e.body]
    for sizes in size_choices(record) if functions else ():
        (walk := Walk(record, sizes, resolve)).alone()
        found |= {name: max(n, found.get(name, 0)) for name, n in walk.meaning.smoothness.items()}
    return found


class Walk:
    def __init__(self, record: Record, sizes: Mapping[str, int], resolve: Resolver) -> None:
        self.record, self.resolve, self.chains = record, resolve, chains_of(record)
        self.names = declarations_of(record)
        self.meaning = Reader(self.names, {n: Tensor(sp.Integer(v)) for n, v in sizes.items()})
        self.cited: dict[str, Record] = {}
        self._accepted: set[int] = set()
        self._sides: dict[Tree, Side] = {}
        for chain in self.chains:
            for tree in (chain.start, *(link.tree for link in chain.steps)):
                self.side(tree)
        refuse_hidden_dependence(record)
        refuse_unchosen(record, self.names)
        for name in sorted(set().union(*map(self.names.free, shown_trees(record)))):
            if self.names[name].is_letter:
                self.meaning.lookup(name, self.meaning.base)
        self._example = self._example_functions()
        self._ranges_shown: set[str] = set()

    def side(self, tree: Tree) -> Side:
        if tree not in self._sides:
            main, order = remainder(tree)
            if text_of(tree) in ("oo", "-oo"):
                value, conditions = Tensor(self.meaning.end(tree, {})), list[Condition]()
            else:
                value, conditions = self.meaning.read(main)
            small = None
            if order:
                h, needed = self.meaning.read(parse(order[0]))
                small, conditions = (h.number(), order[1]), conditions + needed
            self._sides[tree] = Side(tree, value, tuple(conditions), small)
        return self._sides[tree]

    def obligations(self) -> Iterator[Obligation]:
        """Each step in turn. One that is not passed to `accept` before the next is no fact."""
        self._require_ranges()
        ranges = self.meaning.letters.values()
        ends = frozenset(s.name for v in ranges for s in symbols(sp.Tuple(v.low, v.high)))
        standing = Standing(Context(self.meaning.smoothness), spoken_of=ends)
        fixed = self._letters_in(self.record.get("fixed", []))
        standing = self._suppose(standing, self.record.get("given", []), fixed)
        number = 0
        for chain in self.chains:
            local, start = standing, number
            if chain.when:
                local = self._suppose(local, chain.when, self._letters_in(chain.when))
                local = replace(local, known=awakened(local.known))
            line = None
            for left, link in chain.pairs:
                if link.line is not line:
                    local, line = self._trust(local, link.line), link.line
                step = Obligation(
                    number,
                    self.side(left),
                    link.relation,
                    self.side(link.tree),
                    link.line,
                    local.known,
                    local.supposed,
                    local.spoken_of,
                    local.particular,
                    is_first=number == start,
                    left_has_value=number > start and number - 1 in self._accepted,
                )
                steps.require_form(step)
                yield step
                number += 1
            if chain is not self.chains[-1]:
                is_sound = self._accepted.issuperset(range(start, number))
                standing = standing if chain.when else local
                with suppress(Undecided, Exhausted, DerivationError):  # which only loses a fact
                    standing = self._carry_on(standing, chain) if is_sound else standing

    def alone(self) -> list[Attempt]:
        """Try every step, and accept those that are proved."""
        found = []
        for step in self.obligations():
            found.append(self.attempt(step))
            if found[-1].proved:
                self.accept(step)
        return found

    def accept(self, step: Obligation) -> None:
        self._accepted.add(step.number)

    def attempt(
        self, step: Obligation, rule: Callable[[Obligation], Attempt] = steps.attempt
    ) -> Attempt:
        """Try a step, with the results that it cites."""
        try:
            known = step.known
            for use in step.line.get("uses", []):
                known = self._use(known, use, step.particular)
            if known.absurd:
                return Attempt(False, "the hypotheses contradict each other")
            found = rule(replace(step, known=known))
            whole = (f for f in known.smoothness if self.names[f].kind in ("integer", "binary"))
            name = found.proved and (
                next(whole, "") or smoothness.conflict(known, step.supposed, self._example)
            )
        except Unmet as error:
            return Attempt(False, str(error), error.need)
        except (Undecided, Exhausted, DerivationError) as reason:
            return Attempt(False, str(reason))
        if name:
            need = smoothness.in_words(name, known.smoothness[name])
            return Attempt(False, f"it needs {need} everywhere, against its hypotheses or example")
        return found

    def _use(self, known: Context, use: Record, particular: frozenset[Variable]) -> Context:
        source = self.cited[use["name"]] = self.resolve(use["name"])
        try:
            facts = cite(known, self.meaning, source, use.get("with", {}))
        except DerivationError as error:
            error.args = (f'cannot use "{use["name"]}": {error}',)
            raise
        self._require_ranges()
        return assume(known, *(fact.for_all_but(particular) for fact in facts))

    def _require_ranges(self) -> None:
        """Each free letter must have a value, by hypotheses that speak of no letter."""
        for name in sorted(self.meaning.letters.keys() - self._ranges_shown):
            with self.meaning.collecting() as conditions:
                letter = self.meaning.ranging(name, self.meaning.base)
            needed = [has_a_value(letter), *(c.fact for c in conditions if c.kind != "kink")]
            standing = Standing(Context(self.meaning.smoothness))
            plain = (text for text in self.record.get("given", []) if not self._letters_in([text]))
            while not all(map(standing.known.shows, needed)):
                if (text := next(plain, None)) is None:
                    raise DerivationError(f"the range of {name} may be empty; add a hypothesis")
                with suppress(DerivationError):  # it may make sense only under the others
                    standing = self._suppose(standing, [text], set())
            self._ranges_shown.add(name)

    def _letters_in(self, texts: Iterable[str]) -> set[Variable]:
        names = self._names_in(texts)
        return {letter for name, letter in self.meaning.letters.items() if name in names}

    def _names_in(self, texts: Iterable[str]) -> set[str]:
        return set().union(*(self.names.free(parse(text)) for text in texts))

    def _example_functions(self) -> dict[str, Formula]:
        found, reader = {}, Reader(self.names, self.meaning.base)
        for key, text in self.record.get("example", {}).items():
            value = replacement(reader, parse(key), parse(text), reader.base)
            if isinstance(value, Formula):
                found[head(parse(key))[0]] = value
        return found

    def _suppose(self, standing: Standing, texts: list[str], letters: set[Variable]) -> Standing:
        """Take on hypotheses, which pin these letters. Each must make sense under those before."""
        known, supposed = standing.known, list(standing.supposed)
        spoken_of = standing.spoken_of | self._names_in(texts)
        particular = standing.particular | letters
        for text in texts:
            facts, conditions = read_statement(self.meaning, parse(text))
            if failure := next(unmet(known, conditions), None):
                raise DerivationError(
                    f"`{text}` needs {failure.need}, from the hypotheses before it"
                )
            for fact in (fact.for_all_but(particular) for fact in facts):
                if known.signs(fact.term).isdisjoint(ALLOWED[fact.relation]):
                    raise DerivationError(f"`{text}` contradicts what was supposed before it")
                supposed.append(fact)
                known = assume(known, fact, *smoothness.slopes_of(known, fact))
        if known.absurd:
            raise DerivationError("the hypotheses contradict each other")
        return Standing(known, tuple(supposed), spoken_of, particular)

    def _trust(self, standing: Standing, line: Record) -> Standing:
        """Take on the instances of named theorems. What one says exists must have a fresh name."""
        for theorem in line.get("theorems", []):
            texts, some = theorem["statements"], theorem.get("some", [])
            taken = standing.spoken_of | self._names_in(t for c in self.chains for t in c.when)
            for name in some:
                entry = self.names[name]
                if name in taken or entry.body or entry.is_letter or name in self.names.dimensions:
                    raise DerivationError(f"{name} is spoken of, so a theorem cannot choose it")
                if entry.form == "()":  # it would be taken to be smooth, which no theorem has said
                    raise DerivationError(f"{name} is a function, so a theorem cannot choose it")
                refuse_holding_still(self.record, self.names, name, list(map(parse, texts)))
            standing = self._suppose(standing, texts, self._letters_in(texts) if some else set())
        return standing

    def _carry_on(self, standing: Standing, chain: Chain) -> Standing:
        """Add a chain's conclusion; if the chain has a `when`, for use in that case only."""
        known, letters = standing.known, set(self.meaning.letters.values())
        if not chain.when:
            shown = self._conclusions(chain, standing.particular)
            return replace(standing, known=assume(known, *shown))
        case = [fact for t in chain.when for fact in read_statement(self.meaning, parse(t))[0]]
        is_of_arrays = not all(letters.issuperset(variables_in(fact.term)) for fact in case)
        if is_of_arrays or any(link.line.get("theorems") for link in chain.steps):
            return standing
        return replace(standing, known=provided(known, case, self._conclusions(chain, letters)))

    def _conclusions(self, chain: Chain, particular: Set[Variable]) -> list[Fact]:
        pairs = [(self.side(a), relation, self.side(b)) for a, relation, b in claims_of(chain)]
        return [
            fact_of(a.value, relation, b.value).for_all_but(particular)
            for a, relation, b in pairs
            if not (a.order or b.order or is_infinite(b.value.entry))
        ]
