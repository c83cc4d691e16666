"""The results page says which equalities stock SymPy redoes. This holds it to that."""

import json

import pytest
from symbolic.stock_sympy import COUNTS, counts

from logitlab.symbolic import index

STATED = json.loads(COUNTS.read_text(encoding="utf-8"))
REFRESH = "run `python tests/symbolic/stock_sympy.py`"


@pytest.mark.slow
@pytest.mark.parametrize("chapter", index.chapters())
def test_sympy_redoes_what_the_page_says(chapter):
    records = index.chapters()[chapter]
    found = {record["name"]: counts(record) for record in records}
    assert found == {name: STATED.get(name) for name in found}, REFRESH


def test_that_is_nine_equalities_in_ten():
    assert set(STATED) == set(index.stored()), REFRESH
    confirmed, equalities = (
        sum(c[key] for c in STATED.values()) for key in ("confirmed", "equalities")
    )
    assert confirmed >= 0.9 * equalities


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        ("diff(lse(z), z[k]) = softmax(z)[k]", "diff(lse(z), z[k]) = softmax(z)[1]", []),
        ("sqrt(x**2) = abs(x)", "sqrt(x**2) = x", []),
        ("relu(x) - relu(-x) = x", "relu(x) + relu(-x) = x", []),
        ("t**2 = t", "t**2 = 1", []),
        ("limit(sigma(x), x, oo) = 1", "limit(sigma(x), x, -oo) = 1", []),
        ("limit(exp(x), x, oo) = oo", "limit(exp(x), x, -oo) = oo", []),
        ("Integral(exp(-s*x), (x, 0, oo)) = 1/s", "Integral(exp(-s*x), (x, 0, oo)) = s", []),
        ("sigma(x) = 1/2 + x/4 + O(x**3)", "sigma(x) = 1/2 + x/4 + O(x**4)", []),
        ("Sum(z[k] + 1, k) = K + 1", "Sum(z[k] + 1, k) = K", ["Sum(z[k], k) = 1"]),
        ("x**3 = x*y**2", "x = y", ["x**2 = y**2"]),
        ("x**2*y = x**2", "y = 1", ["x*y = x"]),
        ("abs(x - y) = x - y", "abs(x) = x", ["x > y"]),
    ],
)
def test_sympy_tells_a_true_equality_from_its_near_miss(true, false, given):
    declared = {"x": "real", "y": "real", "z[K]": "real", "s": "positive", "t": "binary"}
    record = {"scope": {"declare": declared, "indices": {"k": "K"}}, "given": given}
    for text, confirmed in ((true, 1), (false, 0)):
        found = counts({**record, "lines": [{"text": text}]})
        assert found == {"equalities": 1, "confirmed": confirmed}, text
