"""The two checkers are compared on a few hundred of the generated statements."""

import pytest
from symbolic.comparison import compared
from symbolic.statements import LAWS

from logitlab.symbolic.prover import steps


@pytest.mark.slow
def test_nothing_false_is_proved_and_no_law_is_refuted():
    counts, faults, _ = compared(range(600))
    assert faults == []
    assert counts["true, proved"] > 0.8 * counts["true"]
    for kind in LAWS:
        assert counts[f"{kind}, true, proved"] and counts[f"{kind}, false"], kind


def test_the_comparison_catches_a_prover_that_proves_everything(monkeypatch):
    monkeypatch.setattr(steps, "prove", lambda *goal: True)
    _, faults, _ = compared(range(30))
    assert len(faults) >= 5
