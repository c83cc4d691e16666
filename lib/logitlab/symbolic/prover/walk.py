"""Walks a derivation at one choice of sizes, and gives a verdict on each step."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import sympy as sp

from ..errors import DerivationError, Undecided
from ..language.calculus import derivative
from ..language.calls import Function, replacement
from ..language.chains import (
    Chain,
    Link,
    Record,
    chains_of,
    claims_of,
    declarations_of,
    shown_trees,
)
from ..language.facts import Fact, range_facts
from ..language.meaning import Condition, Meaning
from ..language.syntax import Tree, called, head, parse, remainder, sides, text_of
from ..language.tensors import Tensor
from ..language.terms import Apply, Unsettled, Variable, is_infinite, parts, symbols, variables_in
from ..sampling.sampler import Sampler
from ..sampling.worlds import Example
from .citation import cite
from .conditions import compared, read_statement, unmet
from .context import Context
from .rules.consequences import split
from .steps import Finding, Obligation, Side, judge

Resolver = Callable[[str], Record]


@dataclass(frozen=True)
class Standing:
    """What may be used at some point, and the hypotheses among it that a witness must meet."""

    known: Context
    sampler: Sampler


class Walk:
    def __init__(
        self, record: Record, sizes: Mapping[str, int], resolve: Resolver, for_page: bool = True
    ) -> None:
        self.record, self.resolve, self.for_page = record, resolve, for_page
        self.chains = chains_of(record)
        vocabulary = declarations_of(record)
        self.meaning = Meaning(vocabulary, {n: Tensor(sp.Integer(v)) for n, v in sizes.items()})
        self.known = Context()
        self.cited: dict[str, Record] = {}
        self._sides: dict[Tree, Side] = {}
        for chain in self.chains:
            for tree in (chain.start, *(step.tree for step in chain.steps)):
                self.side(tree)
        for name in sorted(set().union(*map(vocabulary.free, shown_trees(record)))):
            if vocabulary[name].is_letter:
                self.meaning.lookup(name, self.meaning.base)
        letters = self.meaning.letters
        self.fixed = {letters[name] for name in record.get("fixed", []) if name in letters}

    def side(self, tree: Tree) -> Side:
        if tree not in self._sides:
            main, order = remainder(tree)
            if text_of(tree) in ("oo", "-oo"):
                value, conditions = Tensor(self.meaning.end(tree, {})), list[Condition]()
            else:
                value, conditions = self.meaning.read(main)
            self.known.smoothness.note(value.entry, smooth=False, least=1)
            small = order and (self.meaning.lookup(order[0], self.meaning.base).number(), order[1])
            self._sides[tree] = Side(tree, value, tuple(conditions), small)
        return self._sides[tree]

    def links(self) -> Iterator[Obligation]:
        """Each step with all that it may use. A chain's conclusion serves the chains after it."""
        ranges = [
            f for v in self.meaning.letters.values() if not v.is_integer for f in range_facts(v)
        ]
        standing = Standing(self.known, Sampler(ranges, self._example()))
        standing = self._suppose(standing, self.record.get("given", []), self.fixed)
        self._require_witness(standing, "the hypotheses")
        for name, letter in self.meaning.letters.items():
            ends = (letter.low, letter.high)
            length = Fact(letter.high - letter.low, ">=" if letter.closed else ">")
            if not any(map(is_infinite, ends)) and not standing.known.shows(length):
                raise DerivationError(f"the range of {name} may be empty; add a hypothesis")
        for chain in self.chains:
            local = standing
            if chain.when:
                particular = self.fixed | self._letters_in(chain.when)
                local = self._suppose(standing, chain.when, particular)
                local = replace(local, known=local.known.awakened())
                self._require_witness(local, f"the hypotheses and `{', '.join(chain.when)}`")
            if self.for_page:
                self._refuse_restating(chain)
            left = chain.start
            for number, step in enumerate(chain.steps):
                if number == 0 or step.line is not chain.steps[number - 1].line:
                    local = self._trust(local, step)
                known = local.known
                for use in step.line.get("uses", []):
                    known = known.assume(*self._use(known, use))
                sides_of = self.side(left), self.side(step.tree)
                yield Obligation(
                    *sides_of, step.relation, known, local.sampler, step.line, number == 0
                )
                left = step.tree
            if chain is not self.chains[-1]:
                standing = self._carry_on(standing, local, chain)

    def _carry_on(self, before: Standing, local: Standing, chain: Chain) -> Standing:
        if not chain.when:
            return replace(local, known=local.known.assume(*self._conclusions(chain, local.known)))
        if any(step.line.get("theorems") for step in chain.steps):
            return before
        conditions = [
            f for text in chain.when for f in read_statement(self.meaning, parse(text))[0]
        ]
        letters = set(self.meaning.letters.values())
        if not all(letters.issuperset(variables_in(fact.term)) for fact in conditions):
            return before
        return replace(before, known=before.known.provided(conditions, self._conclusions(chain)))

    def _letters_in(self, texts: list[str]) -> set[Variable]:
        names = set().union(*(self.meaning.vocabulary.free(parse(text)) for text in texts))
        return {letter for name, letter in self.meaning.letters.items() if name in names}

    def _example(self) -> Example:
        found = {}
        for key, text in self.record.get("example", {}).items():
            name = head(parse(key))[0]
            with self.meaning.collecting():
                value = replacement(self.meaning, parse(key), parse(text), self.meaning.base)
            symbol = self.meaning.letters.get(name) or self.meaning.symbol(name)
            if isinstance(value, Function):
                found[symbol] = (value.parameters, value.body)
            else:
                found[symbol] = (value.axes, value.entry)
        return found

    def _suppose(self, standing: Standing, texts: list[str], particular: set[Variable]) -> Standing:
        known, facts = standing.known, list(standing.sampler.facts)
        for text in texts:
            found, conditions = read_statement(self.meaning, parse(text))
            found = [fact.for_all_but(particular) for fact in found]
            if failure := next(unmet(known, conditions), None):
                raise DerivationError(
                    f"`{text}` needs {failure.need}, from the hypotheses before it"
                )
            for fact in found:
                known.smoothness.note(fact.term, smooth=False, least=1)
                if known.signs(fact.term).isdisjoint(s for s in (-1, 0, 1) if fact.allows(s)):
                    raise DerivationError(f"`{text}` contradicts what was supposed before it")
                facts += split(known, fact.upright())
                known = known.assume(fact, *self._slopes(known, fact))
        return Standing(known, Sampler(facts, standing.sampler.example)) if texts else standing

    def _slopes(self, known: Context, fact: Fact) -> Iterator[Fact]:
        """An equation that holds along an interval may be differentiated along it."""
        for x in fact.over if fact.relation == "=" else ():
            term = fact.term
            wide = is_infinite(x.high - x.low) or known.shows(Fact(x.high - x.low, ">"))
            for _ in range(0 if x.is_integer or not wide else 3):
                before = dict(known.smoothness)
                smooth = known.regular(term, {x}, smooth=True)
                known.smoothness.clear()
                known.smoothness.update(before)
                if not smooth:
                    break
                term = derivative(term, x)
                calls = list(parts(term, Apply))
                if not calls or any(sum(c.args[1]) > before.get(c.args[0].name, 0) for c in calls):
                    break
                yield Fact(term, "=", fact.over)

    def _require_witness(self, standing: Standing, what: str) -> None:
        if standing.known.absurd:
            raise DerivationError(f"{what} contradict each other")
        if standing.sampler.facts and not standing.sampler.has_witness():
            raise DerivationError(
                f"no numbers were found that meet {what}. If they are not contradictory, give an "
                "`example`. A hypothesis holds for every value of a letter that is not `fixed`"
            )

    def _trust(self, standing: Standing, step: Link) -> Standing:
        """Take on the instances of named theorems, unless one is seen to be false."""
        for theorem in step.line.get("theorems", []):
            texts, some = theorem["statements"], theorem.get("some", [])
            particular = self.fixed | set(standing.known.particular)
            if some:
                self._require_fresh(some, standing)
                particular |= self._letters_in(texts)
            after = self._suppose(standing, texts, particular)
            for fact in () if some else after.sampler.facts[len(standing.sampler.facts) :]:
                if isinstance(fact.term, Unsettled):
                    continue
                found, _ = standing.sampler.search(
                    fact.term, fact.relation, sp.S.Zero, fact.over, 8, False
                )
                if found and standing.sampler.is_exhaustive:
                    raise DerivationError(f"this instance of {theorem['name']} is false: {found}")
            self._require_witness(after, f"the hypotheses and this instance of {theorem['name']}")
            standing = after
        return standing

    def _require_fresh(self, some: list[str], standing: Standing) -> None:
        vocabulary = self.meaning.vocabulary
        texts = [*self.record.get("given", []), *(t for chain in self.chains for t in chain.when)]
        taken = set().union(*(vocabulary.free(parse(text)) for text in texts))
        facts = standing.sampler.facts
        taken |= {s.name for fact in facts for s in symbols(fact.term) if not s.is_Dummy}
        taken |= {letter.label for letter in standing.known.particular}
        for name in some:
            if name in taken or vocabulary[name].kind == "defined":
                raise DerivationError(f"{name} is spoken of already, so a theorem cannot choose it")

    def _use(self, known: Context, use: Record) -> list[Fact]:
        source = self.cited[use["name"]] = self.resolve(use["name"])
        try:
            return cite(known, self.meaning, source, use.get("with", {}))
        except (DerivationError, Undecided) as error:
            raise DerivationError(f'cannot use "{use["name"]}": {error}') from None

    def _conclusions(self, chain: Chain, known: Context | None = None) -> list[Fact]:
        """What a chain has shown; given what was known, for every letter that was left general."""
        kept = self.fixed | known.particular if known else set(self.meaning.letters.values())
        pairs = [(self.side(a), relation, self.side(b)) for a, relation, b in claims_of(chain)]
        return [
            compared(a.value, relation, b.value).for_all_but(kept)
            for a, relation, b in pairs
            if not (a.order or b.order or is_infinite(b.value.entry))
        ]

    def _refuse_restating(self, chain: Chain) -> None:
        """A hypothesis may not be the claim, nor a step unless the page says that it is."""
        supposed = []
        for text in [*self.record.get("given", []), *chain.when]:
            trees, _ = sides(parse(text))
            supposed += [(text, pair) for pair in zip(trees, trees[1:])]
        left = chain.start
        for step in chain.steps:
            step_sides = {text_of(left), text_of(step.tree)}
            same = [text for text, pair in supposed if set(map(text_of, pair)) == step_sides]
            if same and step.line.get("mode") != "assumed":
                raise DerivationError(
                    f"the hypothesis `{same[0]}` merely restates a step. If the step is meant to "
                    "quote it, mark the step `assumed`"
                )
            if not same and step.line.get("mode") == "assumed":
                raise DerivationError(f"`{step.line['text']}` is not a hypothesis word for word")
            left = step.tree
        ends = (chain.start, chain.end)
        for text, pair in supposed:
            if self._says_the_same(pair, ends):
                raise DerivationError(f"the hypothesis `{text}` merely restates the claim")

    def _says_the_same(self, hypothesis: tuple[Tree, Tree], claim: tuple[Tree, Tree]) -> bool:
        if set(map(text_of, hypothesis)) == set(map(text_of, claim)):
            return True
        nodes = [node for tree in (*hypothesis, *claim) for node in ast.walk(tree)]
        if any(
            called(n) in ("diff", "grad", "variation") for n in nodes if isinstance(n, ast.Call)
        ):
            return False  # working out a derivative is more than restating it
        values = [[self.side(tree).value for tree in pair] for pair in (hypothesis, claim)]
        if any(value.axes for pair in values for value in pair):
            return False
        first, second = (sp.expand_mul(a.entry - b.entry, deep=False) for a, b in values)
        return first != 0 and first in (second, -second)

    def verdicts(self) -> Iterator[tuple[Obligation, Finding]]:
        return ((link, judge(link)) for link in self.links())
