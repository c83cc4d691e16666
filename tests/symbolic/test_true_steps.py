"""Every kind of step that the course needs is proved, written as an author would write it."""

import pytest

from logitlab.symbolic import Scope, assumed, theorem, use, when

LINE = Scope("z x y a b c h f(u) g(u, v)", positive="beta s tau w")
BINARY = Scope(
    "x[N, D] theta[D] v[D] b",
    binary="t[N]",
    positive="lambda q[N] s[D]",
    indices={"i": "N", "j m": "D"},
    define={
        "z[i]": "dot(theta, x[i])",
        "p[i]": "sigma(z[i])",
        "L": "1/N * Sum(softplus(z[i]) - t[i] * z[i], i)",
    },
)
PLANE = Scope(
    "x[D] theta[D] u[D] v[D] b",
    indices={"j": "D"},
    define={"z(x)": "dot(theta, x) + b", "p": "sigma(z(x))"},
)
SOFTMAX = Scope(
    "z[K] v[K] c",
    indices={"k l t": "K"},
    define={"p": "softmax(z)", "m": "Sum(p[k] * v[k], k)", "ell": "-log(p[t])"},
)
CLASSES = Scope(
    "W[K, D] x[N, D] t[N, K] u[D]",
    indices={"i": "N", "j": "D", "k l": "K"},
    define={
        "p[i]": "softmax(W @ x[i])",
        "L": "-1/N * Sum(t[i, k] * log(p[i, k]), i, k)",
    },
)
SQUARES = Scope(
    "X[N, D] y[N] theta[D] v[D]",
    positive="s sd[N]",
    indices={"i": "N", "j": "D"},
    define={"r": "y - X @ theta", "SSE": "Sum(r[i]**2, i)"},
)
NETWORK = Scope(
    "x[D] U[D, M] b[M] V[M, K] c[K] t[K] f(u)",
    indices={"j": "D", "m": "M", "k": "K"},
    define={
        "a": "U.T @ x + b",
        "h": "f(a)",
        "z": "V.T @ h + c",
        "ell": "lse(z) - dot(t, z)",
        "e": "softmax(z) - t",
        "d[m]": "f'(a[m]) * Sum(V[m, k] * e[k], k)",
    },
)
ENTROPY = Scope(
    "E[K] beta f[K, M] w[M]",
    positive="p[K]",
    indices={"k": "K", "m": "M"},
    define={
        "Z": "Sum(exp(-beta * E[k]), k)",
        "q[k]": "exp(-beta * E[k]) / Z",
        "H(p)": "-Sum(p[k] * log(p[k]), k)",
        "mean": "Sum(q[k] * E[k], k)",
    },
)
DENSITY = Scope(
    "mu a b c l1 l2 l3 f(u) eta(u) g(u, v) epsilon",
    positive="s tau p(u)",
    variables={"x": "-oo, oo"},
    define={"q(x)": "exp(-(x - mu)**2 / (2 * s**2)) / sqrt(2 * pi * s**2)"},
)
CONDITIONAL = Scope(
    "f[X, Y, M] beta[M] F[M] lambda[X]",
    positive="r[X] p[X, Y]",
    indices={"x a": "X", "y b": "Y", "m": "M"},
    define={
        "Z[x]": "Sum(exp(dot(beta, f[x, y])), y)",
        "q[x, y]": "exp(dot(beta, f[x, y])) / Z[x]",
        "H": "-Sum(r[x] * p[x, y] * log(p[x, y]), x, y)",
        "E": "Sum(r[x] * p[x, y] * f[x, y], x, y)",
        "Lambda": "H + Sum(lambda[x] * (Sum(p[x, y], y) - 1), x) + dot(beta, E - F)",
        "L": "Sum(r[x] * log(Z[x]), x) - dot(beta, F)",
    },
)
CUBIC = (
    "x**3 + x**2 - x - 1 - (-relu(-5*x - 7.7) - relu(-1.2*x - 1.3) - relu(1.2*x + 1)"
    " + relu(1.2*x - 0.2) + relu(2*x - 1.1) + relu(5*x - 5))"
)


def case(scope, *lines, **options):
    return pytest.param(scope, lines, options, id=str(lines[-1])[:60])


CASES = [
    case(LINE, "sigma(z) = exp(z) / (1 + exp(z))", "sigma(-z) = 1 - sigma(z)", "sigma'(z) > 0"),
    case(LINE, "sigma'(z) = 1/4 - (sigma(z) - 1/2)**2 <= 1/4", "sigma'(0) = 1/4"),
    case(LINE, "limit(sigma(z), z, -oo) = 0", "limit(softplus(z), z, oo) = oo"),
    case(LINE, "logit(sigma(z)) = z", ("sigma(logit(a)) = a", when("0 < a < 1"))),
    case(LINE, "z = log(a / (1 - a))", given="a = sigma(z)"),
    case(LINE, "exp(beta * z) / (exp(0) + exp(beta * z)) = sigma(beta * z)"),
    case(LINE, "softplus'(z) = sigma(z)", "-log(sigma(z)) = softplus(-z)", "softplus(z) > z"),
    case(LINE, "softplus(z) = max(z, 0) + log(1 + exp(-abs(z)))"),
    case(LINE, "sigma(z) - 1/2 = tanh(z/2) / 2", ("tanh(z/2) > 0", when("z > 0"))),
    case(LINE, "tanh(z) = 2 * sigma(2*z) - 1", "tanh'(z) = 1 - tanh(z)**2", "tanh(-z) = -tanh(z)"),
    case(LINE, "relu(z) - relu(-z) = z", "limit(relu(h)/h, h, 0, '+') = 1"),
    case(LINE, ("limit(sigma(c*x), c, oo) = 1", when("x > 0")), "limit(x*log(x), x, 0, '+') = 0"),
    case(LINE, "limit((f(x + h) - f(x)) / h, h, 0) = f'(x)", "limit(sin(x)/x, x, 0) = 1"),
    case(LINE, "limit((x - sin(x)) / x**3, x, 0) = 1/6", "limit((1 + a/x)**x, x, oo) = exp(a)"),
    case(LINE, "limit(x**10 * exp(-x), x, oo) = 0", "limit(x**2 / 2**x, x, oo) = 0"),
    case(LINE, "limit(sqrt(x**2 + x) - x, x, oo) = 1/2", "limit(sqrt(x**2 + 1) / x, x, -oo) = -1"),
    case(LINE, "limit(log(x + 1) - log(x), x, oo) = 0", "limit(x - log(x), x, oo) = oo"),
    case(LINE, "limit(softplus(z) / exp(z), z, -oo) = 1", "limit(softplus(w*z) / z, z, oo) = w"),
    case(LINE, "limit(1/log(x) - 1/(x - 1), x, 1) = 1/2"),
    case(LINE, "limit((x**(1/3) - 1) / (sqrt(x) - 1), x, 1) = 2/3"),
    case(LINE, "(f(x + h) - f(x - h)) / (2*h) = f'(x) + O(h**2)", "log(1 + h) = h + O(h**2)"),
    case(LINE, "sigma(a) < sigma(b)", "softplus(a) < softplus(b)", given="a < b"),
    case(LINE, "abs(a + b + c) <= abs(a) + abs(b) + abs(c)", "exp(x) >= 1 + x"),
    case(LINE, ("log(w) < w - 1", when("w != 1")), "x + y <= sqrt(2 * (x**2 + y**2))"),
    case(LINE, "c * a + (1 - c) * b > 0", given=["a > 0", "b > 0", "0 <= c <= 1"]),
    case(LINE, "c*a + (1 - c)*b > c*x + (1 - c)*y", given=["a > x", "b > y", "0 <= c <= 1"]),
    case(LINE, "abs((x - a) * (x - b)) <= (b - a)**2 / 4", given="a <= x <= b"),
    case(LINE, f"abs({CUBIC}) <= (226 * sqrt(565) - 5080) / 675 < 0.4326", given="-2 <= x <= 1.5"),
    case(LINE, f"at(abs({CUBIC}), x = -(5 + sqrt(565)) / 15) = (226*sqrt(565) - 5080) / 675"),
    case(LINE, "x**3 - 2*x + 2 > 0", "x**3 - 3*x + 2*sqrt(2) >= 0", given="x**3 + x >= -1"),
    case(LINE, "x + y <= sqrt(2 * w)", given="x**2 + y**2 = w"),
    case(LINE, "diff(g(f(x), x), x) = partial(g, 1)(f(x), x) * f'(x) + partial(g, 2)(f(x), x)"),
    case(LINE, "w * h**2 / 8 <= s", given=["0 < h <= sqrt(8 * s / w)"]),
    case(LINE, "inv([[1, 0], [1, 1]]) @ [1, 2] = [1, 1]", "det([[a, b], [c, h]]) = a*h - b*c"),
    case(LINE, "Integral(sigma'(z), (z, -oo, oo)) = 1", "Integral(log(x), (x, 0, 1)) = -1"),
    case(LINE, "Integral(sin(x/2)**2, (x, 0, 2*pi)) = pi"),
    case(Scope(binary="a b"), "relu(a + b) - 2 * relu(a + b - 1) = (a - b)**2"),
    case(
        Scope("z", binary="t", define={"p": "sigma(z)"}),
        "-log(p**t * (1 - p)**(1 - t)) = -t*log(p) - (1 - t)*log(1 - p) = softplus(z) - t*z",
    ),
    case(BINARY, "-1/N * log(Product(q[i], i)) = 1/N * Sum(-log(q[i]), i)"),
    case(BINARY, "hessian(L, theta) = 1/N * Sum(p[i] * (1 - p[i]) * outer(x[i], x[i]), i)"),
    case(BINARY, "v.T @ hessian(L, theta) @ v", "= 1/N * Sum(p[i]*(1 - p[i]) * dot(x[i], v)**2, i)",
         "<= 1/(4*N) * Sum(dot(x[i], v)**2, i)", "= 1/(4*N) * v.T @ x.T @ x @ v"),
    case(BINARY, "grad(lambda * norm(theta)**2 / 2, theta) = lambda * theta"),
    case(BINARY, "Sum(p[i] * x[i], i) = Sum(t[i] * x[i], i)", given="grad(L, theta) = 0"),
    case(BINARY, "Sum(v[j] * (x[i, j] - theta[j]) / s[j], j) = dot(v/s, x[i]) - dot(v/s, theta)"),
    case(BINARY, "dot(grad(L, theta), v)",
         "= -1/N * Sum(sigma(-(2*t[i] - 1) * z[i]) * (2*t[i] - 1) * dot(x[i], v), i)", "<= 0",
         given="(2*t[i] - 1) * dot(x[i], v) >= 0"),
    case(BINARY.extend(indices={"n": "N"}), "Sum(q[i] * dot(x[i], v), i) > 0",
         given=["dot(x[i], v) >= 0", "dot(x[n], v) > 0"], fixed="n"),
    case(BINARY, "1/N**2 * Sum(Sum((q[i] + q[n]) / 2, (n, 1, N)), i) = 1/N * Sum(q[i], i)"),
    case(PLANE, "grad(p, x) = p * (1 - p) * theta", ("grad(p, x) = theta/4", when("z(x) = 0"))),
    case(PLANE, "z(x - z(x) * theta / norm(theta)**2) = 0",
         "norm(z(x) * theta / norm(theta)**2) = abs(z(x)) / norm(theta)", given="theta != 0"),
    case(PLANE, "0 <= norm(u - theta / norm(theta))**2 = 2 - 2 * dot(u, theta) / norm(theta)",
         "dot(u, theta) <= norm(theta)", given=["theta != 0", "norm(u) = 1"]),
    case(PLANE, "exp(z(x + eye(D)[j])) = exp(theta[j]) * exp(z(x))"),
    case(SOFTMAX, "0 < p[k] <= 1", "Sum(p[k], k) = 1", "softmax(z + c) = p",
         "lse(z + c) = lse(z) + c"),
    case(SOFTMAX, "softmax([c, 0])[1] = sigma(c)", "log(p[k] / p[l]) = z[k] - z[l]"),
    case(SOFTMAX, "diff(p[k], z[l]) = p[k] * (delta(k, l) - p[l])", "ell = lse(z) - z[t]",
         "diff(ell, z[k]) = p[k] - delta(k, t)"),
    case(SOFTMAX, "at(diff(lse(z + c*v), c, c), c = 0) = Sum(p[k] * (v[k] - m)**2, k) >= 0"),
    case(SOFTMAX, ("p[k] > p[l]", when("z[k] > z[l]"))),
    case(SOFTMAX, ("z[k] = log(p[k]/p[K])", when("z[K] = 0"))),
    case(SOFTMAX, ("diff(p[k], z[l]) = -p[k] * p[l]", when("k != l"))),
    case(CLASSES, "diff(L, W[k, j]) = 1/N * Sum((p[i, k] - t[i, k]) * x[i, j], i)",
         given="Sum(t[i, k], k) = 1"),
    case(CLASSES, "at(p[i, k], W[l] = W[l] + u) = p[i, k]"),
    case(SQUARES, "-log(Product(exp(-r[i]**2 / (2*s**2)) / sqrt(2*pi*s**2), i))",
         "= N/2 * log(2*pi*s**2) + SSE / (2*s**2)"),
    case(SQUARES, "grad(SSE, theta) = 2 * X.T @ (X @ theta - y)"),
    case(SQUARES, "X.T @ X @ (inv(X.T @ X) @ X.T @ y) = X.T @ y", given="invertible(X.T @ X)"),
    case(SQUARES, "at(SSE, theta = theta + v) - SSE = norm(X @ v)**2 >= 0",
         given="X.T @ X @ theta = X.T @ y"),
    case(SQUARES, "grad(Sum(r[i]**2 / sd[i]**2, i), theta) = -2 * Sum(r[i] * X[i] / sd[i]**2, i)"),
    case(NETWORK, "grad(ell, z) = e", "diff(ell, V[m, k]) = h[m] * e[k]", "diff(ell, b[m]) = d[m]",
         "grad(ell, U) = outer(x, d)", "grad(ell, a) = f'(a) * (V @ e)"),
    case(NETWORK.extend(indices={"n": "M"}), "diff(ell, U[j, m]) = diff(ell, U[j, n])",
         given=["U[j, m] = U[j, n]", "b[m] = b[n]", "V[m, k] = V[n, k]"], fixed="m n"),
    case(Scope("w[n] z[n]", indices={"k": "n"}),
         "abs(Product(w[k] * sigma'(z[k]), k)) = Product(abs(w[k]) * sigma'(z[k]), k)",
         "<= Product(abs(w[k]) / 4, k)", "= Product(abs(w[k]), k) / 4**n"),
    case(Scope("y[r]", indices={"r": "0, n", "j": "n"}), "y[0] + Sum(y[j] - y[j - 1], j) = y[n]"),
    case(Scope("a[n] e[n] w c", indices={"j": "n"}), "abs(Sum(a[j] * e[j], j))",
         "<= Sum(abs(a[j]) * abs(e[j]), j)", "<= Sum(w * c, j)", "= n * w * c",
         given=["abs(a[j]) <= w", "abs(e[j]) <= c"]),
    case(Scope("g(u, v) x(u) y(u)", variables={"t": "-oo, oo"}),
         "partial(g, 1)(x(t), y(t)) * x'(t) + partial(g, 2)(x(t), y(t)) * y'(t) = 0",
         given="g(x(t), y(t)) = 0", example={"g(u, v)": "u - v", "x(u)": "u", "y(u)": "u"}),
    case(Scope("x(u) y(u) lambda(u)", positive="m R T", variables={"t": "0, T"}),
         "variation(Integral(m*(x'(t)**2 + y'(t)**2)/2 + lambda(t)*(x(t)**2 + y(t)**2 - R**2), t),"
         " x(t)) = 2 * lambda(t) * x(t) - m * x''(t)"),
    case(Scope("psi(u) t", positive="R", define={"q": "R * [cos(psi(t)), sin(psi(t))]"}),
         "norm(q) = R", "dot(diff(q, t, t), q) = -R**2 * psi'(t)**2"),
    case(ENTROPY, "mean = -diff(log(Z), beta)", "H(q) = beta * mean + log(Z)",
         "diff(H(q), beta) = beta * diff(mean, beta)", "diff(H(p), p[k]) = -log(p[k]) - 1"),
    case(ENTROPY, "H(q) - H(p) = Sum(p[k] * log(p[k] / q[k]), k)",
         "log(K) - H(p) = Sum(p[k] * log(p[k] / (1/K)), k)",
         given=["Sum(p[k], k) = 1", "Sum(p[k] * E[k], k) = mean"]),
    case(DENSITY, "Integral(q(x), x) = 1", "Integral(x * q(x), x) = mu",
         "Integral((x - mu)**2 * q(x), x) = s**2",
         "-Integral(q(x) * log(q(x)), x) = log(2*pi*exp(1)*s**2) / 2"),
    case(DENSITY, "-Integral(exp(-x/tau)/tau * log(exp(-x/tau)/tau), (x, 0, oo)) = 1 + log(tau)",
         "Integral(x**2 * exp(-abs(x)/tau) / (2*tau), x) = 2 * tau**2",
         "diff(Integral(exp(-tau * x), (x, 0, oo)), tau) = -1/tau**2"),
    case(DENSITY, "1 + log(sqrt(2) * s) < log(2*pi*exp(1)*s**2) / 2"),
    case(DENSITY, "at(diff(Integral(g(f(x) + epsilon*eta(x), x), (x, a, b)), epsilon),"
         " epsilon = 0)",
         "= Integral(partial(g, 1)(f(x), x) * eta(x), (x, a, b))", given="a < b"),
    case(DENSITY, "Integral(p(x) * log(p(x) / q(x)), x)",
         "= log(2*pi*exp(1)*s**2) / 2 + Integral(p(x) * log(p(x)), x)",
         given=["Integral(p(x), x) = 1", "Integral((x - mu)**2 * p(x), x) = s**2",
                "finite(Integral(p(x) * log(p(x)), x))"]),
    case(CONDITIONAL, "diff(Lambda, p[a, b])",
         "= r[a] * (dot(beta, f[a, b]) - log(p[a, b]) - 1) + lambda[a]"),
    case(CONDITIONAL, "grad(L, beta) = at(E, p = q) - F", "at(Lambda, p = q) = L"),
    case(CONDITIONAL, "L - H = Sum(r[x] * Sum(p[x, y] * log(p[x, y] / q[x, y]), y), x)",
         given=["Sum(p[x, y], y) = 1", "E = F"]),
    case(CONDITIONAL, "p[x, y] = exp(dot(beta, f[x, y]) - 1 + lambda[x] / r[x]) = q[x, y]",
         "lambda[x] = r[x] * (1 - log(Z[x]))",
         given=["Sum(p[x, y], y) = 1", "diff(Lambda, p[a, b]) = 0"]),
    case(LINE, ("abs(x) * y**2 >= x * y**2", when("x > 0")), "1 + x**2 >= 2 * x"),
    case(SOFTMAX, "Sum(p[l], l) = Sum(p[l], (l, 1, k - 1)) + p[k] + Sum(p[l], (l, k + 1, K))"),
    case(PLANE, "u + b * v = 0", given="norm(u + b * v)**2 = 0"),
    case(LINE, "a != 0", "x >= 0", given=["2 * a * x = -1", "y**2 = x**3"]),
    case(LINE, "-sqrt(2 * w) <= x + y", given="(x + y)**2 <= 2 * w"),
    case(LINE, "f'(0) <= 0", given="limit((f(h) - f(0)) / h, h, 0, '+') <= 0"),
    case(PLANE, "norm(u)**2 = dot(u, v) + dot(u, u - v) = 0", "u = 0",
         given=["dot(u, v) = 0", "dot(u, u - v) = 0"], example={"u": "0"}),
    case(LINE, "w * ((b - a) / s)**2 <= tau", given=["a < b", "s >= (b - a) * sqrt(w / tau)"]),
    case(Scope("B[K, D] x[D]", indices={"c y": "K", "j": "D"}),
         "Sum(B[c, j] * delta(c, y) * x[j], c, j) = dot(B[y], x)"),
    case(Scope(positive="p[K]", indices={"k": "K"}), "Sum(2 * p[k], k) / 2", "= Sum(p[k], k)",
         ("= 1", assumed), given="Sum(p[k], k) = 1"),
]  # fmt: skip


@pytest.mark.parametrize(("scope", "lines", "options"), CASES)
def test_is_proved(scope, lines, options):
    assert scope.derive("true", "A true step", *lines, **options).label.startswith("proved")


def test_gibbs_inequality_for_densities_and_for_zero_probabilities():
    Scope(positive="u").derive("tangent", "A tangent", "log(u) <= u - 1")
    densities = Scope(positive="p(u) q(u)", variables={"x": "-oo, oo"}).derive(
        "gibbs-densities",
        "Gibbs",
        "Integral(p(x) * log(q(x) / p(x)), x)",
        ("<= Integral(p(x) * (q(x) / p(x) - 1), x)", use("tangent", u="q(x) / p(x)")),
        "= 0",
        given=[
            "Integral(p(x), x) = 1",
            "Integral(q(x), x) = 1",
            "finite(Integral(p(x) * log(q(x) / p(x)), x))",
        ],
    )
    term = Scope(nonnegative="p", positive="q").derive(
        "gibbs-term",
        "One term",
        ("p * log(p / q) >= p - q", when("p > 0"), use("tangent", u="q / p")),
        "xlogy(p, p / q) >= p - q",
    )
    zeros = Scope(nonnegative="p[K]", positive="q[K]", indices={"k": "K"}).derive(
        "gibbs-zeros",
        "Gibbs",
        "Sum(xlogy(p[k], p[k] / q[k]), k)",
        (">= Sum(p[k] - q[k], k)", use("gibbs-term", p="p[k]", q="q[k]")),
        "= 0",
        given=["Sum(p[k], k) = 1", "Sum(q[k], k) = 1"],
    )
    assert densities.label == term.label == zeros.label == "proved"


def test_the_interpolation_bound_names_its_theorem():
    scope = Scope("f(u) g(u) a h x xi", positive="B", variables={"u": "[a, a + h]"})
    error = "f(x) - g(x) = f''(xi) / 2 * (x - a) * (x - a - h)"
    bound = scope.derive(
        "interpolation",
        "The error of a chord",
        "abs(f(x) - g(x))",
        (
            "= abs(f''(xi)) / 2 * (x - a) * (a + h - x)",
            theorem("Rolle's theorem", error, "a < xi < a + h", some="xi"),
        ),
        "<= B / 2 * (x - a) * (a + h - x)",
        "<= B * h**2 / 8",
        given=["h > 0", "a <= x <= a + h", "abs(f''(u)) <= B"],
    )
    assert bound.label == "proved, given Rolle's theorem"


def test_a_broken_line_at_fixed_sizes():
    scope = Scope("m[r] a", positive="h", indices={"r": "0, n - 1", "k": "n"})
    line = scope.derive(
        "broken-line",
        "A broken line",
        "m[0] * relu(k*h) + Sum((m[j] - m[j - 1]) * relu(k*h - j*h), (j, 1, n - 1))",
        "= h * Sum(m[j], (j, 0, k - 1))",
        sizes={"n": [1, 2, 3]},
    )
    assert line.label == "proved for n = 1, 2, 3"
