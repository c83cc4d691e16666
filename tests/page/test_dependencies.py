"""Running only what a cell needs gives what running the whole notebook from its top gives."""

import contextlib
import io
import random

import pytest

from logitlab.page import running
from logitlab.page.program import Program

NOTEBOOKS = {
    "rebinding": ["x = 1", "y = x", "x = 2", "print(x, y)"],
    "a function sees later values": ["def f(): return k", "k = 1", "k = 2", "print(f())"],
    "through a value": ["def f(): return k", "g = {'f': f}", "k = 3", "print(g['f']())"],
    "a lambda": ["g = lambda: k", "k = 3", "print(g())"],
    "a generator is used up": [
        "import numpy as np\nrng = np.random.default_rng(0)",
        "def draw(): return rng.normal()",
        "a = draw()\nb = sorted([1], key=lambda _: rng.normal())",
        "print(rng.normal())",
    ],
    "a seed": ["import numpy as np\nnp.random.seed(1)", "print(np.random.rand())"],
    "NumPy's shared generator": [
        "import numpy as np\nnp.random.seed(1)",
        "def draw(): return np.random.normal()",
        "a = np.random.rand(3)\nb = draw()",
        "print(np.random.rand())",
    ],
    "its functions by name": [
        "from numpy.random import rand, seed",
        "seed(1)",
        "a = rand()",
        "print(rand())",
    ],
    "Python's shared generator": [
        "import random\nrandom.seed(1)",
        "a = random.random()",
        "print(random.random())",
    ],
    "a rule remembers": [
        "from logitlab.optimize import Momentum\nrules = [Momentum()]",
        "step = rules[0](1.0)",
        "print(rules[0](1.0))",
    ],
    "a heap": ["import heapq\nh = [2]", "heapq.heappush(h, 1)", "print(h)"],
    "an item": ["a = [1]", "a[0] = 2", "print(a)"],
    "a method": ["a = []", "for i in range(2): a.append(i)", "b = a.pop()", "print(a)"],
    "another name": ["a = [1]\nb = a", "b.append(2)", "print(a)"],
    "a view": ["import numpy as np\na = np.zeros(2)\nb = a[1:]", "a += 1", "print(b)"],
    "a loop's name": ["rows = [[1], [2]]", "for row in rows: row += [0]", "print(rows)"],
    "an argument": ["def grow(v): v.append(1)", "a = []", "grow(a)", "print(a)"],
    "a global": ["n = 0", "def up():\n global n\n n += 1", "up()", "print(n)"],
    "a global's method": ["seen = []", "def note(): seen.append(1)", "note()", "print(seen)"],
    "a branch not taken": ["x = 1", "if False: x = 2", "print(x)"],
    "a failed attempt": ["x = 1", "try: x = 1 / 0\nexcept ZeroDivisionError: pass", "print(x)"],
    "a comprehension's name": ["i = 7", "squares = [i for i in range(3)]", "print(i)"],
    "a class": [
        "k = 1",
        "class A:\n j = k\n def f(self): return m",
        "m = 2",
        "print(A.j, A().f())",
    ],
    "an import of everything": ["from math import *", "print(floor(pi))"],
    "out": ["import numpy as np\na = np.ones(1)", "np.add(a, a, out=a);", "print(a)"],
}
STEPS = [
    "{0} = [{n}]",
    "{0} = {1}",
    "{0} = {1} + {2}[:1]",
    "{0}.append({n})",
    "{0}[0] = {n}",
    "{0} += [{n}]",
    "{0}, {1} = {1}, {2}",
    "if len({0}) > 1: {1} = [{n}]",
    "for v in ({0}, {1}): v.append({n})",
    "def f(): return [sum({0})]",
    "def f(): {0}.append({n}); return [0]",
    "{0} = f()",
    "def g(v): v[0] += {n}",
    "g({0})",
]


def from_the_top(sources):
    names = {}
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(source, names)
    return printed.getvalue()


def as_the_page_does(sources, edits=None):
    events = []
    outcome = running.run_cell(events.append, sources, edits or {}, len(sources) - 1)
    return "".join(event.get("text", "") for event in events) + outcome.get("error", "")


@pytest.mark.parametrize("sources", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_way_of_depending(sources):
    assert as_the_page_does(sources) == from_the_top(sources)


def test_a_slow_draw_is_made_again(monkeypatch):
    monkeypatch.setattr(running, "SLOW_SECONDS", -1)
    monkeypatch.setattr(running, "_remembered", {})
    sources = NOTEBOOKS["NumPy's shared generator"]
    assert [as_the_page_does(sources) for _ in range(2)] == [from_the_top(sources)] * 2


def test_random_notebooks():
    rng = random.Random(0)
    for _ in range(300):
        sources = ["a = [0]\nb = [1]\nc = [2]\ndef f(): return [3]\ndef g(v): pass"]
        sources += [rng.choice(STEPS).format(*rng.sample("abc", 3), n=n) for n in range(8)]
        sources.append(f"print({rng.choice('abc')})")
        assert as_the_page_does(sources) == from_the_top(sources), "\n".join(sources)


def test_what_is_not_needed_is_not_run():
    assert as_the_page_does(["x = 1\n1 / 0\nimport nothing", "print(x)"]) == "1\n"
    assert as_the_page_does(["x = 1", "y = 2", "print(x)"], edits={"1": "y = ("}) == "1\n"


def test_a_slow_statement_runs_once_until_what_it_needs_is_edited(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "SLOW_SECONDS", -1)
    monkeypatch.setattr(running, "_remembered", {})
    runs = tmp_path / "runs"
    counted = f"def slow(n):\n with open({str(runs)!r}, 'a') as file: file.write('x')\n return [n]"
    sources = ["n = 1", counted, "a = slow(n)", "a.append(0)\nprint(a)"]
    assert [as_the_page_does(sources) for _ in range(3)] == ["[1, 0]\n"] * 3
    assert runs.read_text() == "x"
    assert as_the_page_does(sources, edits={"0": "n = 2"}) == "[2, 0]\n"


def test_a_lacking_package_is_traced_through_what_needs_it_and_no_further():
    program = Program()
    sources = ["from scipy import e\nfrom logitlab import logistic", "x = logistic.fit(e)", "x"]
    added = [program.add(n, source) for n, source in enumerate([*sources, "logistic"])]
    assert [own[-1].lacks for own in added] == [set(), {"SciPy"}, {"SciPy"}, set()]
