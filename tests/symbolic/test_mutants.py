"""The prover on trial: of the mutants of the book's steps, it may prove only the true ones."""

from collections import Counter

import pytest
from symbolic.mutants import tried

from logitlab.symbolic import index
from logitlab.symbolic.prover import steps


@pytest.mark.slow
@pytest.mark.parametrize("chapter", index.chapters())
def test_no_false_mutant_is_proved(chapter):
    results = [tried(record) for record in index.chapters()[chapter] if "lines" in record]
    assert [survivor for survivors, _ in results for survivor in survivors] == []
    counts = sum((counts for _, counts in results), Counter())
    rejected = sum(count for kind, count in counts.items() if kind.startswith("rejected"))
    assert rejected >= counts["steps"] > 0


def test_the_trial_catches_a_prover_that_proves_everything(monkeypatch):
    record = {
        "name": "squares",
        "scope": {"declare": {"z[K]": "real"}, "indices": {"k": "K"}},
        "lines": [{"text": "Sum((z[k] + 1)**2, k) = Sum(z[k]**2 + 2*z[k], k) + K"}],
    }
    assert tried(record)[0] == []
    monkeypatch.setattr(steps, "prove", lambda *goal: True)
    assert len(tried(record)[0]) >= 2
