"""Huge or malformed input gets a verdict or a refusal, and never another kind of error."""

import pytest

from logitlab.symbolic import DerivationError, Scope

SCOPE = Scope("x y z a b h f(u) v[D] A[D, D]", sizes="N", indices={"j k": "D"})


def nested(call, count, inside="x"):
    return f"{call}(" * count + inside + ")" * count


def doubling(count, formula="{0} * sin({0})"):
    return {"d0": "x", **{f"d{n + 1}": formula.format(f"d{n}") for n in range(count)}}


def case(*lines, **options):
    return pytest.param(lines, options, id=str(lines[-1])[:50])


HUGE = [
    case("((10**1000)**1000)**1000 = 1"),
    case("(((1 + x)**1000)**1000)**1000 >= 0"),
    case("exp(1e300 * log(2)) > 0"),
    case("exp(x * (1e300 * log(2) + y)) > 0"),
    case("2**x > 1", given="x = 1e300"),
    case("exp(exp(exp(exp(exp(1))))) > 1"),
    case("exp(exp(exp(exp(exp(exp(h)))))) = 1 + O(h)"),
    case("x = 1e-999999999"),
    case("12**(99999999/100000000) < 12"),
    case("sqrt(10**1000 + 7) > 10**500"),
    case("log(10**999 + 7) > 0"),
    case("(x+y+z+a+b)**200 = (x+y+z+a+b)**199 * (x + y) + (x+y+z+a+b)**199 * (z + a + b)"),
    case("dot(v, v) >= 0", sizes={"D": [10000]}),
    case("A @ A @ A @ A = A @ (A @ (A @ A))", sizes={"D": [64]}),
    case("det(eye(1000000)) = 1"),
    case("Sum(Sum(Sum(f(i + 100*j + 10000*k), (i, 1, 64)), (j, 1, 64)), (k, 1, 64)) = 0"),
    case("Product(2, (j, 1, 10**100)) > 1 + x**2"),
    case("Product(x + j, (j, 1, 64)) = Product(x + 65 - j, (j, 1, 64)) + sin(y)**2 + cos(y)**2 - 1"),
    case("Sum(j**900, (j, 1, N)) >= N"),
    case(f"{nested('sigma', 30)} < 1"),
    case(f"{nested('sigma', 12)} < 1"),
    case(f"{nested('softplus', 15)} > x"),
    case(f"{nested('exp', 40)} > x"),
    case(f"diff({nested('sigma', 4)}{', x' * 8}) < 1"),
    case(f"diff(sigma(x){', x' * 40}) < 1"),
    case("d24 <= abs(x)", define=doubling(24)),
    case("d24 = x", define=doubling(24, "({0} + {0}) / 2")),
    case("d400 = x + 400", define=doubling(400, "{0} + 1")),
    case(" + ".join(["x"] * 301) + " = 301 * x"),
    case("(" * 400 + "x" + ")" * 400 + " = x"),
    case("x" + " * (1 + x" * 40 + ")" * 40 + " >= -1", given="x > 0"),
    case("sin(8*x + 8*y + 8*z + 8*a + 8*b) <= 1 + sin(h)**2"),
    case(" + ".join(f"abs(x - {n}*y + z)" for n in range(40)) + " >= abs(y)"),
    case("Integral(1 / (x**12 + a*x + 1), (x, 0, 1)) <= 1", given="a > 0"),
    case("Integral(x**9 * log(x)**9 / (1 + x)**9, (x, 0, 1)) < 0"),
    case(f"limit({nested('exp', 6, 'x + exp(-x)')} / {nested('exp', 6)}, x, oo) = oo"),
    case("sigma(sigma(sigma(h))) = sigma(sigma(1/2)) + O(h**12)"),
    case("x = " + "limit(" * 20 + "x" + ", y, 0)" * 20),
    case("x >= x", *[f"sin(x + {n}) * cos(y * x) <= exp(x**2 + y**2 / {n})" for n in range(1, 90)]),
    case("x = x", given=[f"x**2 + y**{n} * z > f({n} * a)" for n in range(1, 90)]),
    case(
        "abs(Sum(v[j] * (sigma(a * (x - j)) - 1), (j, 1, k - 1)) + Sum(v[j], (j, k + 1, D)))",
        "<= Sum(b * (1 - sigma(a * (x - j))), (j, 1, k - 1)) + Sum(b, (j, k + 1, D))",
        given=["k - 1 <= x <= k", "abs(v[j]) <= b"],
        fixed="k",
    ),
]  # fmt: skip
