"""A page's script calls the package in the worker."""

import math

import pytest
from book import TOY_PAGE
from browsing import python_call

OUTCOME = "(call) => eval(call).then(() => 'answered', (e) => [e.name, e.type, e.message])"
LOADED = "'sympy' in __import__('sys').modules"


def test_typed_arrays_go_both_ways(shared_page):
    kind, values = shared_page.evaluate("""async () => {
      const p = await logitlab.python.call("logitlab.activations.sigmoid", Float64Array.of(0, 1));
      return [p.constructor.name, [...p]];
    }""")
    assert kind == "Float64Array" and values == pytest.approx([0.5, 1 / (1 + math.exp(-1))])


def test_plain_values_come_back_as_they_went(shared_page):
    value = {"a": [1, 2.5, None, True, "θ"], "b": {"c": None, "d": []}}
    assert python_call(shared_page, "copy.deepcopy", value) == value
    assert python_call(shared_page, "builtins.repr", [None, 1, 1.5]) == "[None, 1, 1.5]"


@pytest.mark.parametrize(
    "array, expected",
    [
        ("arange(4).reshape(2, 2).T", [0, 2, 1, 3]),
        ("array([2**40])", [2**40]),
        ("array([True, False])", [1, 0]),
        ("array(['a'])", ["a"]),
        ("float32(0.5)", 0.5),
    ],
)
def test_arrays_come_back_flat(shared_page, array, expected):
    assert python_call(shared_page, "builtins.eval", f"__import__('numpy').{array}", {}) == expected


def test_an_exception_keeps_its_name_and_message(shared_page):
    outcome = shared_page.evaluate(OUTCOME, "logitlab.python.call('builtins.int', 'x')")
    assert outcome[:2] == ["PythonError", "ValueError"] and "invalid literal" in outcome[2]


def test_sympy_comes_only_when_it_is_imported(shared_page):
    assert not python_call(shared_page, "builtins.eval", LOADED, {})
    slope = "str(__import__('sympy').diff('x**3'))"
    assert python_call(shared_page, "builtins.eval", slope, {}) == "3*x**2"
    on_an_array = "__import__('sympy').lambdify('x', 'exp(x)')([0, 0])"
    assert python_call(shared_page, "builtins.eval", on_an_array, {}) == [1, 1]


def test_a_worker_of_ones_own_is_stopped_alone(shared_page):
    call = """(async () => {
      const own = logitlab.newPython();
      await own.start();
      const endless = own.call("builtins.exec", "while True: pass", {});
      await logitlab.python.call("builtins.abs", -1);
      own.stop();
      await endless;
    })()"""
    assert shared_page.evaluate(OUTCOME, call)[0] == "Stopped"
    assert python_call(shared_page, "builtins.abs", -1) == 1


def test_from_a_disk_it_says_how_to_serve(visit, toy_site):
    name, _, message = visit(toy_site / TOY_PAGE).evaluate(OUTCOME, "logitlab.python.start()")
    assert name == "Unavailable" and "python3 -m http.server" in message
