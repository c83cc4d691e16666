"""The checker on trial: no mutant of a step in the book may be proved if mpmath finds it false.

The checker's sampler only suggests where to look. The oracle confirms that the hypotheses hold
there, that the true step holds, and which mutants fail. Those go to the exact prover alone, which
may spend the effort that the true step took and about ten subgoals more.
"""

import ast
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from random import Random

import nbformat
import pytest
from book import CHAPTERS
from oracle import SENSELESS, Oracle, comparisons, listed, mp, read

from logitlab.symbolic import DerivationError, index
from logitlab.symbolic.errors import Undecided
from logitlab.symbolic.language.syntax import parse
from logitlab.symbolic.prover import steps
from logitlab.symbolic.prover.walk import Walk
from logitlab.symbolic.records.evidence import size_choices
from logitlab.symbolic.sampling import quadrature

SPARE_EFFORT = 1_200
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def steps_of(record):
    """Each step as (left, relation, right, line, the hypotheses of its chain)."""
    chains = []
    for line in record.get("lines", []):
        continues = line["text"].lstrip()[0] in "=<>!"
        tree = read("_ " * continues + line["text"])
        if not continues:
            chains.append(
                {
                    "end": tree.left if isinstance(tree, ast.Compare) else tree,
                    "steps": [],
                    "when": [],
                }
            )
        chain = chains[-1]
        chain["when"] += line.get("when", [])
        for _, relation, right in comparisons(tree) if isinstance(tree, ast.Compare) else ():
            chain["steps"].append((chain["end"], relation, right, line, chain["when"]))
            chain["end"] = right
    return [step for chain in chains for step in chain["steps"]]


def mutants(tree, indices, random):
    """One change of a sign, one of a constant and, if there is one to change, of an index."""

    def changed(fits, change, otherwise):
        copy = deepcopy(tree)
        if places := [node for node in ast.walk(copy) if fits(node)]:
            change(random.choice(places))
            return ast.unparse(copy)
        return otherwise and otherwise.format(ast.unparse(tree))

    def flip(node):
        node.op = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.USub: ast.UAdd}[type(node.op)]()

    def reindex(node):
        where = listed(node.slice)
        n = random.randrange(len(where))
        others = [i for i in indices if i != ast.unparse(where[n])] + ["1", "2"]
        where = [*where[:n], read(others[0]), *where[n + 1 :]]
        node.slice = where[0] if len(where) == 1 else ast.Tuple(where)

    found = {
        "sign": changed(
            lambda n: isinstance(getattr(n, "op", 0), (ast.Add, ast.Sub, ast.USub)), flip, "-({})"
        ),
        "constant": changed(
            lambda n: isinstance(n, ast.Constant) and not isinstance(n.value, str),
            lambda n: setattr(n, "value", n.value + 1),
            "2 * ({})",
        ),
        "index": changed(lambda n: isinstance(n, ast.Subscript), reindex, None),
    }
    return {kind: text for kind, text in found.items() if text}


def oracle_in(world, checker, record, sizes):
    world.use_precision(True)
    meaning = checker.meaning

    def number(name, at):
        if name in sizes:
            return sizes[name]
        is_letter = meaning.vocabulary[name].is_letter
        value = world.entry(
            meaning.lookup(name, meaning.base).entry if is_letter else meaning.symbol(name), at
        )
        return value if isinstance(value, int) else mp.mpf(value)

    def function(name):
        def curve(*xs):
            with quadrature.mp.workdps(mp.dps):
                inputs = list(map(quadrature.mp.mpf, xs))
                return mp.mpf(world.apply(meaning.symbol(name), (0,) * len(xs), inputs))

        return curve

    return Oracle(record.get("scope", {}), number, function)


def is_true(oracle, left, relation, right, noise):
    try:
        return oracle.holds(left, relation, right, {}, noise)
    except SENSELESS:
        return False


def passes(checker, link, side, relation, text):
    try:
        changed = {side: checker.side(parse(text))}
        mutant = replace(link, **changed, relation=relation, is_first=side == "left")
        if link.line.get("mode") == "numerically":
            return steps.judge(mutant).status == "checked numerically"
        return steps.is_proved(mutant)
    except (DerivationError, Undecided):
        return False


def trial(record, resolve):
    """The false mutants that were proved, and a count of what was tried."""
    survivors, counts, oracles = [], Counter(), {}
    sizes = list(size_choices(record))[-1]
    checker = Walk(record, sizes, resolve)
    text = str(record)
    noise = 1e-5 if "Integral" in text else 1e-10
    for n, (link, step) in enumerate(zip(checker.links(), steps_of(record), strict=True), 1):
        left, relation, right, line, when = step
        where = f"{record['name']}, step {n}"
        if line.get("mode") == "argued":
            continue
        if link.sampler not in oracles:
            # Later worlds have sizes that differ, which an exchange of indices needs.
            worlds = [w for w in islice(link.sampler.worlds(), 3) if w.sharpen(link.sampler.facts)]
            oracles[link.sampler] = [oracle_in(w, checker, record, sizes) for w in worlds[-2:]]
            for oracle in oracles[link.sampler]:
                particular = set(record.get("fixed", []))
                assert all(oracle.meets(h, particular, noise) for h in record.get("given", [])), (
                    where
                )
                assert all(oracle.meets(h, oracle.indices, noise) for h in when), where
        judges = oracles[link.sampler]
        assert judges, f"{where} has no point to be judged at"
        assert all(is_true(o, left, relation, right, noise) for o in judges), f"{where} is false"
        counts["steps"] += 1
        budget = link.known.budget
        budget.most, usual = 0, budget.allowed
        assert steps.is_proved(link) or line.get("mode") == "numerically", where
        budget.allowed = budget.most + SPARE_EFFORT
        side = "left" if isinstance(right, ast.Constant) and relation == "=" else "right"
        tree = left if side == "left" else right
        tried = mutants(tree, sorted(judges[0].indices), Random(where))
        tried = [(kind, relation, text) for kind, text in tried.items()]
        tried += (
            [("direction", REVERSED[relation], ast.unparse(tree))] if relation in REVERSED else []
        )
        for kind, claimed, text in tried:
            pair = (read(text), right) if side == "left" else (left, read(text))
            if not all(is_true(o, pair[0], claimed, pair[1], noise) for o in judges):
                counts[kind] += 1
                if passes(checker, link, side, claimed, text):
                    survivors.append(f"{where}: {claimed} {text}")
        budget.allowed = usual
    return survivors, counts


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_false_mutant_is_proved(chapter, record_property):
    records = index.displayed(nbformat.read(chapter, as_version=4))
    known = index.stored() | {record["name"]: record for record in records}
    results = [trial(record, known.__getitem__) for record in records]
    counts = sum((counts for _, counts in results), Counter())
    record_property("false mutants", dict(counts))
    print(chapter.stem, dict(counts))
    assert [survivor for survivors, _ in results for survivor in survivors] == []
    assert counts.total() - counts["steps"] >= counts["steps"]
    assert counts["steps"] or ".derive(" not in chapter.read_text(encoding="utf-8"), "not stored"


def test_the_trial_catches_a_checker_that_proves_everything(monkeypatch):
    record = {
        "name": "squares",
        "scope": {"declare": {"z[K]": "real"}, "indices": {"k": "K"}},
        "lines": [{"text": "Sum((z[k] + 1)**2, k) = Sum(z[k]**2 + 2*z[k], k) + K"}],
    }
    assert trial(record, index.find)[0] == []
    monkeypatch.setattr(steps, "prove", lambda *goal: True)
    assert len(trial(record, index.find)[0]) >= 2
