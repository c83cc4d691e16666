"""Each kind of false or misleading proof that has been found, with others of its kind.

The prover stands alone here: the second checker, which would catch most of them, is not asked.
"""

import pytest
import sympy as sp

from logitlab.symbolic import (
    DerivationError,
    Scope,
    check,
    functional_derivative,
    lagrange_candidates,
    theorem,
    use,
    when,
)
from logitlab.symbolic.second import Finding, Trial

pytestmark = pytest.mark.usefixtures("prover_alone")

LINE = {"real": "x y a b h f(u) g(u)", "sizes": "N", "integer": "n"}
ARRAYS = {"real": "a[N] v[N] A[N, N] h", "indices": {"i j": "N", "r": "3, N"}}
UNIT = {"real": "f(u) g(u) c", "variables": {"x": "0, 1", "t": "-1, 1"}}
SQUARE = {"real": "A[2, 2] B[2, 2]", "define": {"g(u, v)": "u * v"}}
NOUGHT = "((y + 1)**2 - y**2 - 2*y - 1)"  # which SymPy does not see to be 0
HIDDEN_NOUGHT = "(log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2)))"  # nor does the normal form
BOUNDED = {"nonnegative": "g(u)", "integer": "n", "variables": {"x": "-oo, oo"}}
TINY = "softplus(-40) - exp(-41)"  # positive, though SymPy takes it to be negative
GUARDED = "Sum(({} if j <= n else 0), (j, 6, n)) + n >= 6"
DIAGONAL = "Sum((Sum(delta(i, j), (i, 6, n - 1)) if j <= n else 0), (j, 6, n)) = n - 6"
AT_REST = "at(diff({}, a), a = 0) = 0"
DECAY = "Integral(exp(-a[i] * y), (y, 0, oo))"
ENTRIES = ARRAYS | {"define": {"z[i]": DECAY, "B[i]": "inv([[a[i]]])"}}
BELOW = {"binary": "c", "variables": {"x": "0, c + 1"}}
CHAINED = {"real": "z", "define": {"p": "sigma(z)", "q": "p**2", "k(u)": "at(p, z = u)"}}
MEAN_VALUE = theorem("T", "f(a + h) = f(a) + h * f'(b)", some="b")
BETWEEN = theorem("T", "f'(b) = f'(a) + (b - a) * f''(y)", some="y")
SIGN_OF = {"real": "f(u) g(u)", "integer": "m(u)", "variables": {"t": "-oo, oo"}}
OPERATORS = ARRAYS | {
    "define": {"D(u)": "diff(u, h)", "E(u)": "Sum(a[i] * u, i)", "V(w)": "E(w**2) - E(w)**2"}
}


@pytest.fixture
def prover_alone(monkeypatch):
    monkeypatch.setattr(Trial, "step", lambda *_: Finding())
    monkeypatch.setattr(Trial, "objection", lambda *_: "")


def case(scope, *lines, **options):
    return pytest.param(scope, lines, options, id=str(lines[-1])[:70])


UNPROVED = [
    # A decimal that Python rounds to 2
    case(LINE, "norm([x, y])**1.99999999999999999999 = x**2 + y**2"),
    case(ARRAYS, f"norm(v)**2.{'0' * 250}1 = dot(v, v)"),
    # A sign that SymPy gets wrong, and would take out of a root
    *(case({"sizes": "N K"}, f"sqrt(({x})**2) = {x}") for x in ("1/(N*K) - 1e-9", "2/(N*K) - 1")),
    *(case(LINE, f"norm([{x}]) = -({x})") for x in (TINY, "log(1 + 1e-200) - 1e-201")),
    case(LINE, f"sqrt(({TINY})**2) = -({TINY})"),
    case(LINE, "sqrt((lse([0, -40]) - exp(-41))**2) = exp(-41) - lse([0, -40])"),
    case(LINE, "cos(log(1 + 1e-200) - log(1 + 2e-200)) = 1"),
    # A bound that mpmath's intervals give, though the true value is just outside it
    *(case(LINE, f"exp({x}) <= 1 + {x}") for x in ("2**-100", "2**-90", "-2**-100")),
    case(LINE, "exp(2**-60) <= 1 + 2**-60 + 2**-121"),
    # A guard that holds at one point of an integral, wherever a limit has got to
    case(LINE, "limit(0 * Integral((sqrt(x - 2*abs(x - y)) if abs(x - y) == h**3 else 0) * 0,"
               " (h, 0, oo)), x, oo) = 0"),
    # A range that runs backwards, inside one that is empty
    case(BOUNDED, GUARDED.format("Sum(g(i), (i, 1, n - 6))"), given=["n >= 5", "g(x) <= 1"]),
    case(BOUNDED, GUARDED.format("Integral(g(s), (s, 0, n - 6))"), given=["n >= 5", "g(x) <= 1"]),
    case(LINE, DIAGONAL, given="n >= 5"),
    case({"sizes": "N"}, DIAGONAL, define={"n": "(N - 37)**2 + 5"}),
    # A variation with a kink at its point, or of a functional that f cannot be moved in
    case(UNIT, "at(diff(variation(Integral(relu(t) * f(t), t), f(c)), c), c = 0) = 1"),
    case(UNIT, "diff(variation(Integral(abs(t) * f(t), t), f(t)), t)**2 = 1"),
    case(UNIT, "variation(Integral(sqrt(f(x))**2, x), f(1/2)) = 1", given="f(t) >= 0"),
    # A sum whose range grows along a limit
    case({"real": "x", "integer": "m(u)"},
         "limit(Sum(sqrt(1 - j/x)**2 - 1 + j/x, (j, 1, m(x)**2)), x, oo) = 0"),
    # A leading coefficient that is 0 in disguise, or may be 0
    case(LINE, f"limit(x / (1 + {HIDDEN_NOUGHT}**2 * exp(x)), x, oo) = 0"),
    case(LINE, "limit(a**2 * x**2 - x, x, oo) = oo"),
    case(LINE, "limit(log(a**2 * x + 1) / log(x), x, oo) = 1"),
    case(LINE, "limit(x * exp(-a**2 * x), x, oo) = 0"),
    case(LINE, "limit(1/(1 + x*(log(3 + sqrt(8 + exp(-x))) - 2*log(1 + sqrt(2)))**2), x, oo) = 0"),
    # An array keeps its shape in an empty range, and in a branch that is not taken
    case(ARRAYS, "norm(Sum(v, (k, 1, 0)) + 1) = 1"),
    case(ARRAYS, "norm(Product(v, (k, 1, 0))) = 1"),
    case(ARRAYS, "norm(1 if 1 > 0 else v) = 1"),
    # Cases on a part that has no value, since the range around it is empty
    case(LINE, f"Sum((j/(j*n) - 1)**2 * {NOUGHT}, (j, 1, n)) + n > 0", given="n >= 0"),
    case(LINE, f"Product(1 + abs(j/(j*n) - 1) * {NOUGHT}, (j, 1, n)) + n > 1", given="n >= 0"),
    case(LINE, f"Integral((x/(x*a**2) - 1)**2 * {NOUGHT}, (x, 0, a**2)) + a**2 > 0"),
    # A derivative of an integral that has a value at one point only
    case(LINE, "at(diff(Integral(sqrt(x - a**2)**2, (x, 0, 1)), a), a = 0) = 0"),
    # A polynomial that only touches 0, or whose conjugate has the sign that is wanted
    case(LINE, "x**3 - 3*x + 2 > 0", given="x**3 + x >= -1"),
    case(LINE, "x**2 - 2*sqrt(2)*x + 2 > 0"),
    case(LINE, "x**3 - sqrt(2) > 0", given="x > 1"),
    case(LINE, "x**3 > 0", given="x**2 - 2*sqrt(2)*x + 2 >= 0"),
    case(LINE, "x**3 < 0", given=["x**2 = 2", "x**3 + x != 1"]),
    # An empty range
    case(LINE, "Sum(1, (j, 2, N)) > 0"),
    case(LINE, "Sum(exp(x * j), (j, 2, N)) != 0"),
    case(LINE, "Sum(j**2, (j, 3, N + 1)) > 0"),
    case(LINE, "N >= 2", given="Sum(f(j)**2 + 1, (j, 2, N)) >= 0"),
    case(LINE, "x = 0", given="Sum(x**2 * exp(j), (j, 2, N)) = 0"),
    case(LINE, "Integral(exp(x**2), (x, a, b)) > 0", given="a <= b"),
    case(LINE, "Product(0, (j, 2, N)) = 0"),
    case(LINE, "Sum(log(N - 1 + abs(j) - j), (j, 2, N)) = Sum(log(N - 1), (j, 2, N))"),
    case(ARRAYS | {"integer": "n"},
         "Sum(a[i] * Sum((k / (k * n) if h > 0 else 0), (k, 1, n)), i)"
         " = Sum(a[i], i) * (1 if h > 0 else 0)", given="n >= 0"),
    # An empty shape
    case({**ARRAYS, "define": {"u[r]": "1"}}, "N - 2 = dot(u, u)"),
    case({**ARRAYS, "define": {"u[r]": "1"}}, "norm(u)**2 = N - 2"),
    case({"real": "u[N - 2]"}, "dot(u, u) >= 0"),
    case(LINE, "norm(eye(n)[1])**2 = 1"),
    # A whole power of a negative base
    case(LINE, "limit(x**(-N), x, 0) = oo"),
    case(LINE, "limit(x**(-N), x, 0, '-') = oo"),
    case(LINE, "limit(x**N, x, -oo) = oo"),
    case(LINE, "limit((1 - x)**(2*N + 1), x, oo) = oo"),
    case(LINE, "limit(Product(x, (j, 1, N)), x, -oo) = oo"),
    # Infinity as a number
    case(LINE, "limit(x - limit(y, y, oo), x, oo) = oo"),
    case(LINE, "limit(x + limit(sin(y), y, oo), x, oo) = oo"),
    case(LINE, "limit(x + 0 * limit(abs(y) / y, y, 0), x, oo) = oo"),
    case(LINE, "limit(x, x, limit(y, y, oo)) = oo"),
    # A lost coefficient
    case(ARRAYS, "Product(2*sqrt(2), i) = Product(sqrt(2), i)"),
    case(ARRAYS, "Product(3 * 3**(1/3) * a[i], i) = Product(3**(1/3) * a[i], i)"),
    # A product's derivative
    case(ARRAYS, "Product(a[i] + h, i) = O(h**2)", given="Product(a[i], i) = 0"),
    case(ARRAYS, "diff(Product(a[i] + h, i), h) = 0", given="Product(a[i] + h, i) = 0"),
    case(ARRAYS, "limit(Product(a[i] + h, i) / h, h, 0) = 0", given="Product(a[i], i) = 0"),
    # A sum whose length moves under an integral
    case({"integer": "n(u)", "real": "f(u)"},
         "0 * Integral(Sum(f(j), (j, 0, n(x)**2)), (x, 0, 1)) = 0"),
    # A jump at the moving end of an endless integral
    case(LINE, "at(diff(Integral((1 if x > 0 else 0) * exp(-x), (x, log(a)**2, oo)), a, a), a = 1)"
               " = 0"),
    case({"real": "x a", "nonnegative": "g(u)"},
         "diff(Integral((1 if x < 0 else 0) * exp(x), (x, -oo, -g(a))), a, a)"
         " = ((g'(a)**2 - g''(a)) * exp(-g(a)) if g(a) > 0 else 0)"),
    # A kink under a variation
    case(UNIT, "variation(Integral((1 if t > 0 else 0) * f'(t), t), f(0)) = 0"),
    case(UNIT, "variation(Integral(abs(t) * f''(t), t), f(0)) = 0"),
    case(UNIT, "variation(Integral((1 if t > 0 else 0) * f(t), t), f(0)) = 0"),
    # Smoothness that the hypotheses rule out
    case(UNIT, "Integral(f(x), x) > 0", given="f(x) = 1/x", example={"f(x)": "1/x"}),
    case(UNIT, "Integral(f(x), x) > 0", given="f(x) >= 1/x", example={"f(x)": "1e30"}),
    case(UNIT, "Integral(f(x)**2, x) >= 0", given="x * f(x) >= 1", example={"f(x)": "1e30"}),
    case(UNIT, "f'(0)**2 >= 0", given="f(t) = abs(t)"),
    case(UNIT, "f'(0)**2 >= 0", given="f(t)**3 = t**2", example={"f(t)": "(t**2)**(1/3)"}),
    case({"integer": "m(u)"}, "limit(m(y), y, 0) = m(0)", given=["m(0) = 0", "m(1) = 1"]),
    case({"binary": "t(u)"}, "Integral(t(y), (y, 0, 1)) >= 0", given="t(0) != t(1)"),
    # The slope of a hypothesis, across a jump in a function that the slope does not differentiate
    *(case(SIGN_OF, f"f'(0) = {sign.replace('(t)', '(0)')}", given=[apart, f"f(t) = t * {sign}"])
      for apart, sign in (("g(t) != 0", "abs(g(t)) / g(t)"),
                          ("m(t) != 0", "(1 if m(t) > 0 else -1)"))),
    # A remainder in a name that has no value
    *(case(LINE, "x = O(q)", define={"q": q}) for q in ("x * y / y", "sqrt(x)**2")),
    # A chain with no conclusion
    case(LINE, "x < x + 1", "> x", "x < x"),
    # A remainder in h, beside an index whose range moves with h
    case({"real": "h", "integer": "m(u)", "indices": {"j": "m(h), m(h)"}}, "j * h = O(h)"),
    # A failed line, or one with no value
    case(UNIT, "c = c + 1", "1 = 2", given="f(x) >= 0"),
    case(UNIT, ("c > 1", when("c > 0")), ("c > 1/2", when("c > 0"))),
    case(LINE, "x**2", "= x", "= x + 0", "x**3 = x"),
    case(LINE, "1", "= x / x", "= 1"),
]  # fmt: skip

REFUSED = [
    (LINE, f"sqrt((1e290 * {HIDDEN_NOUGHT}**2 - 1)**2) > 1", {}, "told apart from 0"),
    # A nudge that must be ever smaller along an outer range, a limit or a formula's argument
    *((LINE, AT_REST.format(body), {}, "nested|endless range") for body in (
        "Integral(sqrt(1 - x - a**2)**2 + a**2, (y, 0, 1), (x, 0, y))",
        "Integral(0 * Integral(exp((a**2 - y)*x), (x, 0, oo)), (y, 0, 1))",
        "Integral(Integral(sqrt(1 - x*a**2)**2, (x, 0, y)) * exp(-y), (y, 0, oo))",
        "limit(Integral(sqrt(1 - x*a**2)**2 + x*a**2, (x, 0, y)) / y, y, oo)",
        "at(Integral(f(x) * exp(-x), (x, 0, oo)), f(u) = sqrt(1 - u*a**2)**2)",
        "limit(0 * Integral(exp((a**2*y - 1)*x), (x, 0, oo)), y, oo)",
        "Integral(at(diff(Integral(sqrt(1 - x - a**2 - b)**2 + a**2, (x, 0, y)), b), b = 0),"
        " (y, 0, 1))",
    )),
    (UNIT, "variation(0 * Integral(f(1/2), (c, 0, oo)), f(1/2)) = 0", {"given": "f(1/2) = 0"},
     "only at the point itself"),
    # A range that depends on another letter
    ({"real": "a[N]", "indices": {"i": "N", "j": "1, i"}}, "Sum(a[j], j) = 0", {}, "depends on i"),
    ({"variables": {"x": "0, 1", "y": "0, x"}}, "y < 1", {}, "depends on x"),
    ({"real": "a[i + 1]", "indices": {"i": "N"}}, "a[1] = a[1]", {}, "depends on i"),
    ({"indices": {"i": "N", "j": "1, m"}, "define": {"m": "i"}}, "j >= 1", {}, "depends on i"),
    ({"integer": "n", "indices": {"j": "0, n"}}, "at(Sum(1, j), n = 3) = n + 1", {}, "is a size"),
    (ARRAYS, "Sum(eye(j)[1, 1], j) = N", {}, "eye takes a size"),
    (ARRAYS, "N >= 3", {"given": "0 * r + N > 2"}, "range of r may be empty"),
    (ARRAYS | {"define": {"u[r]": "1"}}, "N > 2", {"given": ["0*r +N > 2", "0*u +N > 2"]}, "empty"),
    ({"real": "a", "variables": {"x": "[0, sqrt(a)]"}}, "a >= 0", {"given": "x < 9"}, "be empty"),
    ({"variables": {"x": "oo, 0"}}, "x < 0", {}, "run upwards"),
    # A parameter that captures a name
    (LINE, "q(5) = 10", {"define": {"p(u)": "a*u", "q(a)": "p(1) + a"}}, "two ways"),
    (LINE, "q(5) = 5", {"define": {"m": "a", "p(u)": "m*u", "q(a)": "p(1)"}}, "two ways"),
    (ARRAYS, "q[1] = a[1]", {"define": {"m": "a[i]", "q[i]": "m"}}, "two ways"),
    (LINE, "at(f(5), f(a) = m) = 5", {"define": {"m": "a"}}, "two ways"),
    (LINE, "Sum(pi, (pi, 1, 2)) = 2 * pi", {}, "built in"),
    (ARRAYS, "at(A, A[i, i] = 0) = 0", {}, "repeats a letter"),
    (ARRAYS, "at(a, a[r] = 0) = 0", {"given": "N >= 3"}, "every entry"),
    (ARRAYS, "at(a[i] + a[j], a[i] = 0) = 0", {}, "names one entry"),
    (LINE, "at(x, x = 1, x = 2) = 2", {}, "two values"),
    (ARRAYS, "at(Sum(v[j], j), v[m] = 0) = 0", {"define": {"m": "1"}}, "names one entry"),
    (ARRAYS, "at(Sum(v[j], j), v[i] = 0) = 0 * v[i]", {}, "names one entry"),
    (ARRAYS, "Sum(at(Sum(v[j], j), v[i] = 0), i) = 0", {}, "names one entry"),
    (ARRAYS, ("at(Sum(v[j], j), v[i] = 0) = 0", when("i = 1")), {}, "names one entry"),
    (ARRAYS, "q[1] = 0", {"define": {"q[i]": "at(Sum(v[j], j), v[i] = 0)"}}, "names one entry"),
    (ARRAYS, "Integral(norm(v)**2, (v, 0, 1)) = 1/3", {}, "moves one number"),
    (SQUARE, "at(det(A), A = 1) = 0", {}, "matrix algebra"),
    # A defined name that has been moved, and so no longer follows what it is defined from
    *((CHAINED, line, {}, "moves both `p` and `z`") for line in (
        "at(diff(p, z), z = 0, p = 1/2) = 0", "at(k'(0), p = 1/2) = 0",
        "diff(q, z, p) = 2 * p * (1 - p)", "diff(Integral(p, (z, 0, 1)), p) = 1",
    )),
    (UNIT, "at(variation(m**2, f(1/2)), m = 1) = 0", {"define": {"m": "Integral(f(x), x)"}},
     "moves both `m` and `f`"),
    # A function that looks like an operator, though its argument is one number
    *((OPERATORS, line, {"given": "Sum(a[i], i) = 1"}, "hold its argument still")
      for line in ("D(h**2) = 0", "E(v[i]) = v[i]", "V(v[i]) = 0")),
    # A letter that would stay in its old range, and a parameter that would lose its shape
    *((BELOW, line, {}, "bounds the other") for line in (
        "limit(x, c, 0, '+') > 0", "at(x, c = 5) < 2", "Sum(x, (c, 5, 6)) < 4",
    )),
    (BELOW, "p(5) < 2", {"define": {"p(c)": "x"}}, "two ways"),
    (ARRAYS, "p(v) = 1", {"define": {"p(u)": "at(norm(u)**2, u = 1)"}}, "another shape"),
    # A derivative that is silently 0
    (LINE, "diff(y, x) = 0", {"given": "y = x**2"}, "hold `y` still"),
    (LINE, "diff(x, y) = 0", {"given": "y = x**2"}, "hold `x` still"),
    (LINE, "diff(x * y, x) = y", {"given": "y = x**2"}, "hold `y` still"),
    (LINE, "diff(y, x) = 0", {"given": "x**2 + y**2 = 1"}, "hold `y` still"),
    (LINE, "diff(y, x) = 0", {"given": ["y = 2*a", "a = x**2"]}, "hold `y` still"),
    (LINE, ("diff(y, x) = 0", when("y = x**2")), {}, "hold `y` still"),
    (LINE, "limit(y, x, 0) = y", {"given": "y = x**2"}, "hold `y` still"),
    (LINE, "Integral(y, (x, 0, 1)) = y", {"given": "y = x**2"}, "hold `y` still"),
    (LINE, "diff(x, p) = 0", {"define": {"p": "sigma(x)"}}, "hold `x` still"),
    (LINE, "diff(q, p) = 0", {"define": {"p": "sigma(x)", "q": "2*x"}}, "hold `x` still"),
    (LINE, "at(x + p, p = 0) = x", {"define": {"p": "sigma(x)"}}, "hold `x` still"),
    (LINE, "diff(pi**2, pi) = 0", {}, "built in"),
    (UNIT, "variation(Integral(g(x), x), f(x)) = 0", {"given": "g(x) = f(x)**2"}, "hold `g` still"),
    (LINE, "limit(y, x, 0) > 0", {"given": "0 < y < x"}, "hold `y` still"),
    (UNIT, ("diff(c, x) = 0", when("c = x**2")), {}, "hold `c` still"),
    (UNIT, "diff(f(x), c) = 0", {"given": "f(x) = c*x"}, "hold `f` still"),
    (LINE, ("diff(y, x) = 0", theorem("T", "y = x**2", some="y")), {}, "hold `y` still"),
    (LINE, "Sum(y, (x, 1, 3)) = 3 * x**2", {"given": "y = x**2"}, "hold `y` still"),
    (LINE, "diff(n, x) = 0", {"given": "n = x"}, "hold `n` still"),
    (LINE, "diff(y, p) = 0", {"given": "y = x**4", "define": {"p": "x**2"}}, "hold `y` still"),
    (LINE, "diff(y + x, x) = 1", {"given": ["y = a", "a = x**2"]}, "hold `y` still"),
    (LINE, "limit(y + x, x, 0) = x", {"given": "x = y"}, "hold `y` still"),
    # What a theorem says exists need be neither smooth nor constant
    (LINE, ("limit(g(y), y, 0) = g(0)", theorem("T", "abs(x) = x * g(x)", some="g")), {},
     "is a function"),
    *((LINE, (line, MEAN_VALUE), {}, "may depend on h") for line in (
        "diff(h * f'(b), h) = f'(b)", "limit(f'(b) + h, h, 0) = f'(b)",
        "Integral(h * f'(b), (h, 0, 1)) = f'(b) / 2",
    )),
    (LINE, ("limit(f''(y) + h, h, 0) = f''(y)", MEAN_VALUE, BETWEEN), {}, "may depend on h"),
    (LINE, ("R'(h) = f'(b)", MEAN_VALUE), {"define": {"R(h)": "h * f'(b)"}}, "may depend on h"),
    (ARRAYS, ("Sum(h * a[i], i) = h * Sum(a[i], i)", theorem("T", "h > v[i]", some="h")), {},
     "may depend on i"),
    (ARRAYS, ("q[1] = q[N]", theorem("T", "h = v[i]", some="h")), {"define": {"q[i]": "h"}},
     "may depend on i"),
    (LINE, ("at(g'(0), g(h) = h * f'(b)) = f'(b)", MEAN_VALUE), {}, "may depend on h"),
    (LINE, ("diff(q * b, q) = b", MEAN_VALUE), {"define": {"q": "a + h"}}, "may depend on a"),
    (LINE, ("limit(h + b, h, 0) = b", theorem("T", "0 < b < y", some="b")),
     {"given": ["h > 0", "x = h**2", "y = 2*x"]}, "may depend on h"),
    (LINE, ("limit(h + b, h, 0) = b", theorem("T", "0 < b < y", some="b")),
     {"given": "0 < y < h"}, "may depend on h"),
    (LINE, ("diff(R(h), h) = f'(b)", theorem("T", "f(h) = f(0) + R(h)", some="b")),
     {"define": {"R(h)": "h * f'(b)"}}, "may depend on h"),
    (LINE, ("diff(b * x, x) = b", theorem("T", "Integral(f(x) - b, (x, 0, x)) = 0", some="b")),
     {"given": "x > 0"}, "may depend on x"),
    ({"real": "lambda b"}, ("R'(lambda) = b", theorem("T", "b > lambda", some="b")),
     {"define": {"R(lambda)": "lambda * b"}}, "may depend on lambda"),
    (ARRAYS | {"integer": "n"}, ("Sum(1, i, (k, 1, n)) = N * n", theorem("T", "n > i", some="n")),
     {}, "may depend on i"),
    *((LINE | {"variables": {"t": ends}}, (line, theorem("T", "b > h", some="b")), {},
       "may depend on h")
      for ends, line in (("0, diff(h * b**2, h)", "Integral(1, t) = b**2"),
                         ("0, b**2", "Integral(1, (x, 0, 1), (h, 0, 1), t) = b**2"))),
    # Entry by entry, printed as matrix algebra
    (LINE, "[[1,2],[2,1]]**(-1) = [[1,1/2],[1/2,1]]", {}, "matrix algebra"),
    (ARRAYS, "hessian(v[1] * v[N], v) >= 0", {}, "matrix algebra"),
    (ARRAYS, "A**2 = A * A", {}, "matrix algebra"),
    (ARRAYS, "exp(0 * A) = 1", {}, "matrix algebra"),
    (ARRAYS, "abs(A) = abs(-A)", {}, "matrix algebra"),
    (ARRAYS, "1 / sigma(A) = 1 / sigma(A)", {}, "matrix algebra"),
    (ARRAYS, "(A + 1)[i, j] = A[i, j] + 1", {}, "matrix algebra"),
    (ARRAYS, "A[i, j] >= 0", {"given": "A > 0"}, "matrix algebra"),
    (ARRAYS, "norm(eye(N))**2 = N", {}, "several norms"),
    (ARRAYS, "a @ v.T = dot(a, v)", {}, "outer"),
    (ARRAYS, "xlogy(A, sigma(A)) = xlogy(A, sigma(A))", {}, "matrix algebra"),
    (LINE, "[[1, 1], [1, 1]] = 1", {}, "matrix algebra"),
    ({"real": "v[3] v1"}, "v[1] - v1 = 1", {"given": "v[1] = v1 + 1"}, "both be printed"),
    # A hypothesis about one entry, which says nothing of the integral or inverse in another
    *((ENTRIES, "z[N] > 0", {"given": text}, "to converge") for text in (
        "finite(z[1])", "z[1] = 1", f"at(v[1], v[i] = {DECAY}) = 1", "finite(diff(h, z[1]))",
    )),
    (ENTRIES, "z[j] > 0", {"given": "z[i] < 2", "fixed": "i"}, "to converge"),
    (LINE, "Integral(exp(-a*y), (y, 0, oo)) > 0",
     {"given": "at(f(1), f(u) = 0 * Integral(exp(-u*y), (y, 0, oo))) = 0"}, "to be smooth"),
    (ENTRIES, "a[N] != 0", {"given": "invertible(B[1])"}, "needs `invertible"),
    # A hypothesis that speaks of an integral or an inverse only under an empty range
    (LINE, "Integral(1/x, (x, 0, 1)) > 0",
     {"given": "finite(Sum(Integral(1/x, (x, 0, 1)), (j, 2, N)))"}, "not to be empty"),
    (LINE, "Integral(1/x, (x, 0, 1)) > 0",
     {"given": "Integral(Integral(1/x, (x, 0, 1)), (y, a, a)) = 0"}, "not to be empty"),
    (LINE, "N >= 2",
     {"given": "invertible([[1 + Sum(inv([[N - 1]])[1, 1], (j, 2, N))]])"}, "needs `invertible"),
    ({"real": "a", "variables": {"x": "0, a/a"}}, "at(x, x = 0) = 0", {}, "may be empty"),
    (LINE, "y = 1",
     {"given": ["n >= 0", "y = Sum((j / (j*n) if x > 0 else 0), (j, 1, n))", "x > 0"]}, "be empty"),
    (LINE, "y = 1",
     {"given": ["y = Integral((exp(h) / (exp(h) * a**2) if x > 0 else 0), (h, 0, a**2))", "x > 0"]},
     "be empty"),
    (LINE, "at(diff(Integral(sqrt(1 - a**2*x)**2 / exp(x), (x, 0, oo)), a), a = 0) = 0", {},
     "endless range"),
    # Entry by entry, where the page would show a product of matrices
    (SQUARE, "Product((2 - j)*A + (j - 1)*B, (j, 1, 2)) = B * A", {}, "matrix algebra"),
    (SQUARE, "g(A, B) = g(B, A)", {}, "matrix algebra"),
    # A bound letter, a parameter or an entry that prints like something else
    (LINE, "Sum(exp(1), (e, 1, 3)) = 3 * exp(1)", {}, "both be printed"),
    (LINE, "p(0) = exp(1)", {"define": {"p(e)": "exp(1)"}}, "both be printed"),
    ({"real": "x1"}, "Sum(x1, (x__1, 1, 3)) = 3 * x1", {}, "reserved"),
    (LINE, "limit(x, x_, 0) = x", {}, "both be printed"),
    ({"real": "q", "tex": {"q": r"\pi"}}, "diff(pi, q) = 0", {}, "both be printed"),
    ({"real": "x[2, 2] x1[2]"}, "diff(x1[2], x[1, 2]) = 0", {}, "both be printed"),
    # A contradictory context, and a line that would be passed over
    (LINE, "1 = 2", {"given": ["x > y", "y > a", "a > x"]}, "contradict"),
    (LINE, ("1 = 2", theorem("T", "N = 1", some="N")), {}, "cannot choose"),
    (LINE, "x = 1 if x > 0 else 2", {}, "brackets"),
]  # fmt: skip


@pytest.mark.parametrize(("scope", "lines", "options"), UNPROVED)
def test_is_not_proved(scope, lines, options):
    assert Scope(**scope).audit(*lines, **options)[-1].status == "undecided"


@pytest.mark.parametrize(("scope", "line", "options", "reason"), REFUSED)
def test_is_refused_with_the_reason(scope, line, options, reason):
    with pytest.raises(DerivationError, match=reason):
        Scope(**scope).audit(line, **options)


@pytest.mark.parametrize(
    ("scope", "lines", "options"),
    [
        case(LINE, "norm([3, 4])**2.0 = 25"),
        case(LINE, ("Integral(f'(b), (y, 0, h**2)) = h * (f(a + h) - f(a))", MEAN_VALUE)),
        case(LINE, ("f'(x) = -a * g'(x)", theorem("T", "diff(f(x) + a * g(x), x) = 0", some="a"))),
        case(LINE, ("limit(f''(y) + x, x, 0) = f''(y)", MEAN_VALUE, BETWEEN)),
        case(LINE, ("limit(x + b, x, 0) = b", MEAN_VALUE), given="a = h**2"),
        case(LINE, ("diff(b*x, x) = b", theorem("T", "Integral(x - b, (x, 0, 1)) = 0", some="b"))),
        case(ARRAYS, ("q[1] = q[N]", theorem("T", "h = v[i]", some="h")), define={"q[j]": "h"}),
        case(ARRAYS, "i * h = O(h)"),
        case(LINE, "x = O(q)", define={"q": "x * y / y"}, given="y > 0"),
        case(LINE, ("Integral(1, (y, 0, 1), (h, 0, b**2)) = b**2", MEAN_VALUE)),
        case(SIGN_OF, "f'(t) = abs(g(0))", given="f(t) = t * abs(g(0))"),
        case(SIGN_OF, "f'(t) - g'(t) = 1", given="f(t) = t + g(t)"),
        case(LINE, "x < x + 1", "> x", "x = x"),
        case({"real": "y", "binary": "t(u)"}, "diff(y * t(0), y) = t(0)", given="t(0) != t(1)"),
        case(BELOW, "at(Integral(1, x), c = 5) = 6", "at(x + c, c = 5, x = 1) = 6"),
        case(CHAINED, "at(diff(p, z), z = 0) = 1/4", "diff(diff(q, p), z) = 2 * p * (1 - p)"),
        case(OPERATORS, "E(v[j]) = v[j]", given="Sum(a[i], i) = 1"),
        case(ARRAYS, "at(Sum(v[i], i), v[i] = a[i]) = Sum(a[i], i)", "at(A, A = 0) = 0"),
        case(LINE, "at(diff(Integral(sqrt(2 - x - a - b)**2, (x, 0, 1)), b, a), a = 0, b = 0) = 0"),
        case(ENTRIES, "z[N] > 0", given=[f"finite({DECAY})", "z[1] = 1"]),
        case(ENTRIES, "B[N][1, 1] * a[N] = 1", given=["a[i] != 0", "invertible(B[1])"]),
        case(LINE, "Sum(1, (j, 2, N)) > 0", given="N > 1"),
        case(LINE, DIAGONAL, given="n >= 6"),
        case(LINE, "exp(2**-60) > 1 + 2**-60"),
        case(BOUNDED, GUARDED.format("Sum(g(i), (i, 1, n - 6))"), given=["n >= 6", "g(x) <= 1"]),
        case(UNIT, "diff(variation(Integral(abs(t) * f(t), t), f(x)), x) = 1"),
        case(LINE, f"sqrt(({TINY})**2) = {TINY}", "softplus(-300) > 0"),
        case({"sizes": "N K"}, "sqrt((1/(N*K) - 1)**2) = 1 - 1/(N*K)", "0**N = 0"),
        case(LINE, "limit((1 / (x - 5) if x > 0 else 0), x, oo) = 0"),
        case(LINE, "limit(x / (1 + log(2)**2 * exp(x)), x, oo) = 0"),
        case(ARRAYS, "norm(Sum(v, (k, 1, 0)) + 1)**2 = N"),
        case(ARRAYS, "norm(1 if 1 > 0 else v)**2 = N"),
        case(LINE, "Sum((1/j if j > 0 else 0), (j, 0, 2)) = 3/2"),
        case(LINE, "Sum(1, (j, 2, N)) = N - 1 >= 0"),
        case(LINE, f"Sum((1/n - 1)**2 * {NOUGHT}, (j, 1, n)) + n > 0", given="n >= 1"),
        case(LINE, "at(diff(Integral(sqrt(x - a**2)**2, (x, 1, 2)), a), a = 0) = 0"),
        case(SQUARE, "g(A[1, 2], B[1][2]) = g(B[1, 2], A[1][2])"),
        case({**ARRAYS, "define": {"u[r]": "1"}}, "N - 2 = dot(u, u)", given="N >= 3"),
        case(LINE, "limit(x**(-N), x, 0, '+') = oo"),
        case(ARRAYS, "Product(2*sqrt(2), i) = 2**N * Product(sqrt(2), i)"),
        case(ARRAYS, "Sum(Sum(a[i], (j, 1, i)), i) = Sum(i * a[i], i)"),
        case(UNIT, "variation(Integral(abs(t) * f(t), t), f(0)) = 0"),
        case(UNIT, "Integral(f(x), x) > 0", given="f(x) >= 1 + x"),
        case(LINE, "diff(x*y + a*(x + y - b), x) = y + a", given="x + y = b"),
        case(LINE, "q(5) = a + 5", define={"p(u)": "a*u", "q(u)": "p(1) + u"}),
        case(LINE, "Sum(j, (j, 1, 100)) = 5050"),
        case(LINE, "diff(Integral(x * exp(-x), (x, a, oo)), a) = -a * exp(-a)"),
        case(LINE, "at(diff(Integral(exp(-x), (x, log(a)**2, oo)), a, a), a = 1) = -2"),
        case(LINE, "sin(x + 2*y) = sin(x) * (1 - 2 * sin(y)**2) + 2 * cos(x) * sin(y) * cos(y)"),
        case(ARRAYS, "Integral(Sum(a[i] * h, i), (h, 0, 1)) = Sum(a[i], i) / 2"),
        case(ARRAYS, "limit(Sum(a[i] * exp(h), i), h, 0) = Sum(a[i], i)"),
        case(ARRAYS, "Product(-exp(a[i]), i) = (-1)**N * exp(Sum(a[i], i))"),
        case(LINE, "limit(1 / (1 - exp(x)), x, 0, '+') = -oo"),
    ],
)
def test_the_true_neighbour_is_proved(scope, lines, options):
    assert {line.status for line in Scope(**scope).audit(*lines, **options)} == {"start", "proved"}


@pytest.mark.parametrize("line", ["abs(b) = b", ("x > 0", theorem("T", "x = b"))])
def test_what_a_theorem_gives_is_not_used_beyond_its_reach(line):
    scope, given = Scope("x f(u)", positive="b"), ("f(b) >= 0", theorem("T", "f(b) = 0", some="b"))
    for lines in ((line, given), ((*given, when("x > 1")), line)):
        with pytest.raises(DerivationError, match="no theorem has given it"):
            scope.audit(*lines)
    assert scope.audit(given, line)[-1].status == "proved"


def test_a_remainder_does_not_hold_still_what_a_theorem_gives_later_in_its_chain():
    def statuses(instance):
        later = ("= O(h)", theorem("T", instance, some="b"))
        return {line.status for line in Scope("b", positive="h c").audit("b * h = O(h)", later)}

    with pytest.raises(DerivationError, match="may depend on h"):
        statuses("b * h = 1")
    assert statuses("b * c = 1") == {"start", "proved"}


def test_lambda_may_be_chosen_or_fixed(monkeypatch):
    monkeypatch.undo()  # the second checker must read the name too
    line = ("lambda > x", theorem("T", "lambda = x + 1", some="lambda"))
    found = Scope("x lambda").derive("lemma-next", "Next", line)
    assert found.statement.endswith(r"\text{ for some }{\lambda}")
    scope = Scope(variables={"lambda": "0, 1"})
    assert scope.audit("lambda > 1/3", given="lambda > 1/2", fixed="lambda")[-1].status == "proved"


def test_a_sign_that_holds_everywhere_is_not_stated_for_a_range():
    line = "p(x) * p(2) > 0"
    assert "everywhere" in Scope(positive="p(x)", variables={"x": "0, 1"}).preamble(line)
    assert "for all $x$" in Scope(positive="p(x)", variables={"x": "-oo, oo"}).preamble(line)
    assert "everywhere" in Scope(positive="p(x)", integer="x").preamble(line)
    assert "everywhere" in Scope("x", positive="p(x)").preamble(line, given="x > 5")
    assert "for all $x$" in Scope("x c", positive="p(x)").preamble(line, given="c > 5")
    endless = Scope(positive="p(x)", variables={"x": "-oo, oo"})
    assert "everywhere" in endless.preamble(line, given="x > 5", fixed="x")


def test_an_array_says_which_of_two_sizes_in_the_label_is_its_own():
    def page(**sizes):
        line = "dot(v, v) * dot(w, w) = v[1]**2 * dot(w, w)"
        found = Scope("v[N] w[M]").derive("lemma-short", "Short", line, sizes=sizes)
        return found._repr_mimebundle_()["text/markdown"]

    assert r"$v$ is indexed by $\{1, \dots, N\}$" in page(N=[1], M=[2])
    assert "indexed by" not in page(N=[1])


@pytest.mark.parametrize("entry", ["(2 * v)[k]", "(A @ w)[k]", "A.T[1][k]", "F(v)"])
def test_an_index_that_may_stop_short_of_a_formulas_end_has_its_range_stated(entry):
    scope = Scope("v[M] A[M, K] w[K]", indices={"k": "K"}, define={"F(w)": "w[k]"})
    assert r"1 \le k \le K" in scope.preamble(f"{entry}**2 >= 0", given="K <= M")
    assert scope.preamble("softmax(w)[k] > 0") == ""


def test_a_statement_keeps_its_case():
    found = Scope("x").derive("lemma-case", "A case", ("abs(x) = x", when("x > 0")))
    assert found.statement.endswith(r"= x\text{ when }{x > 0}")


def test_a_remainder_says_where_it_is_small():
    found = Scope("x").derive("lemma-small", "A remainder", "x**2 = O(x)")
    assert found.statement.endswith(r"\text{ as }{x \to 0}")
    assert r"\text{as } x \to 0" in found._repr_mimebundle_()["text/markdown"]


def test_rounding_in_the_last_bit_refutes_nothing(monkeypatch):
    monkeypatch.undo()  # this one is for the second checker
    assert Scope().audit("exp(2**-400) > 1 + 2**-400")[-1].status != "refuted"
    assert Scope().audit("exp(2**-100) <= 1 + 2**-100")[-1].status == "refuted"


@pytest.mark.parametrize(("entry", "status"), [("N", "undecided"), ("i", "proved")])
def test_a_letter_that_only_ends_a_range_is_not_generalised(entry, status):
    Scope("c").derive("lemma-nought", "Nought", "exp(c) = 1", given="c = 0")
    scope, claim = Scope(**ARRAYS), f"exp(a[{entry}]) = 1"
    start, cited = "Sum(a[j]**2, (j, 1, i)) = 0", use("lemma-nought", c="a[i]")
    assert scope.audit((claim, cited), given=start, fixed="i")[-1].status == status
    for support in (cited, theorem("T", "a[i] = 0")):
        assert scope.audit((claim, support, when(start)))[-1].status == status


def test_a_cited_result_brings_in_no_letter_with_an_empty_range():
    Scope("a b").derive("lemma-between", "Between", "2*a <= 2*b", given="a <= b")
    line = ("N >= 3", use("lemma-between", a="3 + 0*r", b="r + N - r"))
    assert Scope(**ARRAYS).audit(line)[-1].status == "undecided"


@pytest.mark.parametrize(
    ("names", "m", "length"), [("m[2]", "m", "m[1]"), ("m(u)", "m(u)", "m(1)")]
)
def test_a_cited_array_takes_its_shape_from_the_replaced_names(names, m, length):
    given = f"{length} >= 1"
    source = Scope(positive="a[k]", integer=names, indices={"k": length})
    source.derive("lemma-last", "Last", f"a[{length}] > 0", given=given)

    def status(claim, entry):
        cited = use("lemma-last", {"a[j]": entry, m: f"2*{m} - 1"})
        return Scope(integer=names).audit((claim, cited), given=given)[-1].status

    assert status(f"{length} < 2", f"{length} + 1 - j") == "undecided"
    assert status(f"2*{length} > 1", "j") == "proved"


@pytest.mark.parametrize(
    ("line", "options", "changes"),
    [
        ("x**(2/N) = x", {"sizes": {"N": [2]}}, {}),
        ("x**(2*a/a) = x**2", {"given": "a > 0"}, {"a": "log(2) + log(3)"}),
    ],
)
def test_a_cited_power_that_was_whole_does_not_make_its_base_positive(line, options, changes):
    scope, cited = Scope(**LINE), use("lemma-power", changes)
    scope.derive("lemma-power", "A power", line, **options)
    for claim in ("x >= 0", "x**2 > 0"):
        found = scope.audit((claim, cited), given="N = 2")[-1]
        assert (found.status, found.needs) == ("undecided", "its condition `x > 0`")
    assert scope.audit(("x**2 > 0", cited), given=["N = 2", "x > 1"])[-1].status == "proved"


def test_a_cited_conclusion_may_owe_its_sense_to_the_one_before():
    scope, first = Scope(**LINE), ("f(x) > 1", theorem("T", "f(x) > 2"))
    scope.derive("lemma-above", "Above", first, ("log(f(x)) > y", theorem("T", "log(f(x)) > y")))
    assert scope.audit(("log(f(x)) > y - 1", use("lemma-above")))[-1].status == "proved"


def test_check_does_not_misread_a_sympy_object():
    (x, y), (i, j) = sp.symbols("x y", real=True), sp.symbols("i j", integer=True)
    f, a = sp.Function("f"), sp.IndexedBase("a")
    verdicts = [
        check(y, 0, given=[sp.Eq(x >= 0, y >= 0)]),
        check(x, 0, ">", given=[sp.Ne(x > 0, y > 0)]),
        check(x, 1, given=[sp.Eq(sp.Matrix([x, y]), 1, evaluate=False)]),
        check(sp.Subs(f(x) + f(y), f(x), 0), 0),
        check(sp.Subs(a[i] + a[j], a[i], 0), 0),
        check(sp.Subs(a[i], a.label, x), a[i]),
        check(sp.KroneckerDelta(i, j, (0, 3)), sp.KroneckerDelta(i, j)),
    ]
    assert {verdict.status for verdict in verdicts} == {"undecided"}
    assert check(sp.Subs(f(x) + f(y), x, y), 2 * f(y))
    assert check(sp.KroneckerDelta(i, j), 1, given=[sp.Eq(i, j)])
    with pytest.raises(DerivationError, match="not real"):
        check(sp.Symbol("z", real=False) ** 2, 0, ">=")


def test_a_product_of_entries_is_printed_as_one():
    scope = Scope("A[2, 2] x", define={"g(u)": "2 * u"})
    assert r"\odot" in scope.tex("g(A) * g(A)")
    assert r"\odot" in scope.tex("(1 if x > 0 else A) * A")


@pytest.mark.parametrize(
    ("scope", "line", "double"),
    [
        ({"real": "e x"}, "e * exp(x) = exp(x) * e", "Euler's number"),
        ({"real": "e x", "define": {"y": "exp(x)"}}, "e * y = y * e", "Euler's number"),
        ({"real": "c", "tex": {"c": "{e}"}}, "c * exp(1) = exp(1) * c", "Euler's number"),
        ({"real": "e[2]"}, "e**2 * exp(2) = exp(2) * e**2", "Euler's number"),
        ({"real": "I"}, "I * eye(2) = eye(2) * I", "the identity"),
        ({"real": "I[2, 2]"}, "I @ eye(2) = I", "the identity"),
    ],
)
def test_a_name_may_not_print_like_a_constant_beside_it(scope, line, double):
    with pytest.raises(DerivationError, match=f"{double}.* would both be printed"):
        Scope(**scope).audit(line)


@pytest.mark.parametrize(
    ("names", "line"), [("e I", "e * I = I * e"), ("e[2] x", "e[1] * exp(x) = exp(x) * e[1]")]
)
def test_e_and_i_are_names_like_any_other_where_they_cannot_mislead(names, line):
    assert Scope(names).audit(line)[-1].status == "proved"


def test_added_smoothness_is_stated():
    x, f = sp.Symbol("x", real=True), sp.Function("f")
    verdict = check(sp.Limit(f(x), x, 0), f(0))
    assert verdict and "`f` to be continuous" in verdict.message
    scope, line = Scope(**LINE), "limit(f(x), x, 0) = f(0)"
    assert "`f` to be continuous" in scope.audit(line)[-1].message
    assert "$f$ continuous" in scope.preamble(line)
    summed = "Sum(limit(f(x), x, 0), (j, 2, N)) = (N - 1) * f(0)"
    assert "continuous" in scope.audit(summed, sizes={"N": [1, 2]})[-1].message
    either = "limit((f(x) if N == 1 else g(x)), x, 0) = (f(0) if N == 1 else g(0))"
    message = scope.audit(either, sizes={"N": [1, 2]})[-1].message
    assert "`f` to be continuous" in message and "`g` to be continuous" in message
    assert "differentiable" in scope.preamble("f'(x) - f'(x) = 0")
    assert "$f$ continuous" in scope.preamble("diff(1 if f(x) > 0 else 0, x) = 0", given="f(x) > 0")


def test_sides_that_differ_are_not_said_to_differ_by_more_than_a_remainder():
    with pytest.raises(DerivationError, match="cannot mix != with a remainder"):
        Scope(positive="h").derive("apart", "Apart", "h != h + h**2", "= h + O(h**2)")


def test_an_index_that_indexes_nothing_is_said_to_be_whole():
    assert r"x \in \{0, \dots, 1\}" in Scope(indices={"x": "0, 1"}).preamble("x**2 = x")


def test_a_candidate_is_inside_the_domain():
    x, y = sp.symbols("x y", real=True)
    assert lagrange_candidates(sp.log(x) + sp.log(y), x + y + 2, [x, y]) == []
    assert lagrange_candidates(sp.log(x) - sp.log(y), x - y**2 - 4 * y - 9, [x, y]) == [
        {x: 30, y: 3, sp.Symbol("lambda", real=True): sp.Rational(-1, 30)}
    ]


def test_a_functional_derivative_does_not_pass_over_a_jump():
    x, f = sp.Symbol("x", real=True), sp.Function("f")
    with pytest.raises(ValueError, match="must be smooth"):
        functional_derivative(sp.Piecewise((1, x > 0), (0, True)) * f(x).diff(x), f(x))
    assert functional_derivative(abs(x) * f(x), f(x)) == abs(x)


def test_a_functional_derivative_does_not_take_values_elsewhere_for_the_value_here():
    (x, k), f = sp.symbols("x k"), sp.Function("f")
    for other in (sp.Sum(f(x), (x, 0, 3)), sp.Limit(f(x), x, 0), sp.Integral(f(x), (x, 0, f(1)))):
        with pytest.raises(ValueError, match="may hold only"):
            functional_derivative(other, f(x))
    assert functional_derivative(sp.Sum(k * f(x), (k, 1, 3)), f(x)).doit() == 6
