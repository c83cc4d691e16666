"""Seeded statements over the whole language of derivations: true ones, and near misses.

A law is a true statement with holes, which are filled with random expressions of the right sort.
A near miss is a law with one thing spoilt. It is often false, but only the second checker knows.

    A B C   any number          U(j) V(j)   a term of a sum      F(x) G(x)   smooth functions
    P Q     a positive number   W(j)        a positive term      dF(x) dG(x) their derivatives
    M       a whole number      R(x)        a function that may have kinks and jumps
"""

import re
from dataclasses import dataclass, field
from random import Random

from logitlab.symbolic import Scope, use, when

SCOPE = Scope(
    "x y a b c h z[K] v[K] X[N, K] S[K, K] T[K, K] e[r] f(u) g(u)",
    positive="s w p[K]",
    nonnegative="m q[K]",
    binary="t",
    integer="n",
    indices={"j k l": "K", "i": "N", "r": "0, K"},
    variables={"u": "-oo, oo", "o": "0, 1"},
)
UNEVEN = {"d": "1, k", "late": "3, K"}  # indices whose ranges depend on another, or may be empty

LEMMAS = {
    "generated-tangent": (Scope(positive="s"), "log(s) <= s - 1", []),
    "generated-order": (Scope("a b"), "a**2 <= b**2", ["0 <= a <= b"]),
    "generated-total": (Scope("z[K]", indices={"k": "K"}), "Sum(z[k], k) > 0", ["z[k] > 0"]),
    "generated-count": (Scope(sizes="N"), "Sum(1, (j, 1, N)) >= 1", []),
}

# A law is `claim | hypothesis; hypothesis | keyword: text | ...`.
LAWS = {
    "algebra": """
        (A + B)**2 = A**2 + 2*A*B + B**2
        A*(B - C) = A*B - C*A
        A/P + B/Q = (A*Q + B*P)/(P*Q)
        A*B/B = A | B != 0
        (A**2 - 1)/(A - 1) = A + 1 | A != 1
        exp(A + B) = exp(A)*exp(B)
        log(P*Q) = log(P) + log(Q)
        log(A**2) = 2*log(abs(A)) | A != 0
        exp(log(P)) = P
        log(exp(A)) = A
        sqrt(A**2) = abs(A)
        sqrt(P*Q) = sqrt(P)*sqrt(Q)
        (P**A)**B = P**(A*B)
        (A**2)**(3/2) = abs(A)**3
        P**M * P**(1 - M) = P
        (-P)**(2*M) = P**(2*M)
        (A*B)**K = A**K * B**K
        sigma(-A) = 1 - sigma(A)
        logit(sigma(A)) = A
        softplus(A) - softplus(-A) = A
        tanh(A) = 2*sigma(2*A) - 1
        sin(A)**2 + cos(A)**2 = 1
        t*A + (1 - t)*B = (A if t == 1 else B)
        xlogy(m, P*Q) = xlogy(m, P) + m*log(Q)
        at(F(x), x = A) = F(A)
        at(x - 2*y, x = y + A, y = x) = y + A - 2*x
    """,
    "cases": """
        max(A, B) + min(A, B) = A + B
        relu(A) - relu(-A) = A
        abs(A*B) = abs(A)*abs(B)
        max(P*A, P*B) = P*max(A, B)
        (A if A > 0 else -A) = abs(A)
        (1 if A >= B else 0) + (1 if A < B else 0) = 1
        relu(A) = A | A >= 0
        abs(A - B) = B - A | | when: A <= B
        (A/A if A != 0 else 1) = 1
        delta(k, l)*U(k) = delta(k, l)*U(l)
    """,
    "inequalities": """
        A**2 + B**2 >= 2*A*B
        A**2 + P > 0
        abs(A + B) <= abs(A) + abs(B)
        exp(A) >= 1 + A
        log(P) <= P - 1
        0 < sigma(A)
        sigma'(A) <= 1/4
        softplus(A) > relu(A)
        P*A <= P*B | A <= B
        m*A <= m*B | A < B
        A*C > B*C | A < B; C < 0
        1/A < 1/B | 0 < B; B < A
        A**2 <= B**2 | 0 <= A; A <= B
        exp(A) < exp(B) | A < B
        sqrt(P) <= sqrt(Q) | P <= Q
        A + C < B + y | A < B; C <= y
        c*A + (1 - c)*B > 0 | A > 0; B > 0; 0 <= c <= 1
        A = B | P*A = P*B
        A != 0 | A*B = 1
        n >= 1 | n > 0
        n**2 >= n
        P**K > 0
        f(A) >= 0 | f(u) >= 0
        o*P < P
    """,
    "sums": """
        Sum(U(j) + A*V(j), j) = Sum(U(k), k) + A*Sum(V(j), j)
        Sum(U(j), j)*Sum(V(j), j) = Sum(U(j)*V(k), j, k)
        Sum(U(j)*S[j, k], j, k) = Sum(Sum(S[k, j]*U(k), k), j)
        Sum(delta(j, k)*U(j), j) = U(k)
        Sum(A, j) = K*A
        Sum(U(j), j) = U(1) + Sum(U(j), (j, 2, K))
        Sum(U(j), j) = Sum(U(j), (j, 1, k)) + Sum(U(j), (j, k + 1, K))
        Sum(U(j + 1), (j, 0, K - 1)) = Sum(U(j), j)
        Sum(e[j] - e[j - 1], j) = e[K] - e[0]
        Sum(1, (j, 2, K)) = K - 1
        Sum(A, (j, 1, n)) = n*A | n >= 0
        Sum(U(j), (j, k, k - 1)) = 0
        Sum(W(j), j) > 0
        Sum(W(j), (j, 2, K)) >= 0
        Sum(W(j), (j, 2, K)) > 0 | K >= 2
        Sum(W(j), j) >= W(k)
        Sum(q[j]*U(j)**2, j) >= 0
        abs(Sum(U(j), j)) <= Sum(abs(U(j)), j)
        Sum(U(j), j) <= Sum(V(j), j) | U(k) <= V(k)
        Sum(z[j], j) > 0 | z[j] >= 0; z[k] > 0 | fixed: k
        Sum(p[j]*(U(j) + A), j) = Sum(p[j]*U(j), j) + A | Sum(p[k], k) = 1
        Sum(Sum(U(j), (j, 1, k)), k) = Sum((K - j + 1)*U(j), j)
        Sum(Sum(A, (j, 1, k)), k) = A*Sum(k, k)
        Sum(Sum(W(j), (j, k + 1, K)), k) >= 0
        Sum(Sum(U(d), d), k) = Sum(Sum(U(j), (j, 1, l)), l)
        Sum(1, late) = K - 2 | K >= 3
        Sum(W(late), late) > 0 | K >= 3
        Sum(U(j), j) = U(1) + U(K) | | sizes: 2
    """,
    "products": """
        Product(U(j)*V(j), j) = Product(U(j), j)*Product(V(k), k)
        Product(A*U(j), j) = A**K*Product(U(j), j)
        Product(2*sqrt(2)*W(j), j) = 2**K*Product(sqrt(2)*W(j), j)
        Product(P*sqrt(P), j) = P**K*sqrt(P)**K
        log(Product(W(j), j)) = Sum(log(W(j)), j)
        Product(exp(U(j)), j) = exp(Sum(U(j), j))
        abs(Product(U(j), j)) = Product(abs(U(j)), j)
        Product(W(j), j) > 0
        Product(U(j), (j, 2, K))*U(1) = Product(U(j), j)
        Product(A, (j, 2, K)) = A**(K - 1)
        Product(W(j), j) <= Product(W(j) + P, j)
        diff(Product(p[j], j), p[k]) = Product(p[j], j)/p[k]
        diff(Product(z[j] + x, j), x) = Product(z[j] + x, j)*Sum(1/(z[j] + x), j) | z[k] + x != 0
    """,
    "derivatives": """
        diff(F(x), x) = dF(x)
        diff(F(x)*G(x), x) = dF(x)*G(x) + F(x)*dG(x)
        diff(F(G(x)), x) = dF(G(x))*dG(x)
        diff(F(x*y), y) = x*dF(x*y)
        diff(F(x), x, x) = diff(dF(x), x)
        at(diff(F(x), x), x = A) = dF(A)
        diff(log(s)*F(s), s) = F(s)/s + log(s)*dF(s)
        diff(abs(F(x)), x) = dF(x) | F(x) > 0
        diff(relu(x - a), x) = 0 | x < a
        diff(sqrt(x), x) = 1/(2*sqrt(x)) | x > 0
        diff(x**K, x) = K*x**(K - 1) | x != 0
        diff((F(x) if x > a else G(x)), x) = dG(x) | x < a
        diff(Sum(F(z[j]), j), z[k]) = dF(z[k])
        diff(lse(z), z[k]) = softmax(z)[k]
        diff(F(z[k]), z[l]) = delta(k, l)*dF(z[k])
        grad(F(dot(v, z)), z) = dF(dot(v, z))*v
        hessian(dot(z, S @ z), z) = S + S.T
        f'(u) = dF(u) | f(u) = F(u) | example: F(u)
    """,
    "limits": """
        limit(F(x), x, a) = F(a)
        limit((F(a + h) - F(a))/h, h, 0) = dF(a)
        limit(sigma(P*x), x, oo) = 1
        limit(sigma(a*x), x, -oo) = 0 | a > 0
        limit(A*exp(-P*x), x, oo) = 0
        limit((P*x + A)/(Q*x + B), x, oo) = P/Q
        limit(abs(x)/x, x, 0, '+') = 1
        limit(relu(x)*A/x, x, 0, '-') = 0
        limit(x*log(P*x), x, 0, '+') = 0
        limit(P/x**2, x, 0) = oo
        limit(x**(-K), x, 0, '+') = oo
        limit(x**(2*K), x, -oo) = oo
        limit(P*x + A, x, -oo) = -oo
        limit((A if x > a else B), x, a, '+') = A
        limit(Sum(U(j)*sigma(x), j), x, oo) = Sum(U(j), j)
        limit(x + limit(1/y, y, oo), x, oo) = oo
    """,
    "series": """
        F(a + h) = F(a) + h*dF(a) + O(h**2)
        F(h) = F(0) + O(h)
        exp(A*h) = 1 + A*h + A**2*h**2/2 + O(h**3)
        log(1 + A*h) = A*h + O(h**2)
        (F(a + h) - F(a - h))/(2*h) = dF(a) + O(h**2)
        h**2*R(a) = O(h**2)
        abs(P + h) = P + h + O(h**3)
        Product(p[j] + h, j) = Product(p[j], j) + O(h)
    """,
    "integrals": """
        Integral(dF(x), (x, 0, 1)) = F(1) - F(0)
        Integral(A*x + B, (x, a, b)) = A*(b**2 - a**2)/2 + B*(b - a) | a <= b
        Integral(A*f(o) + g(o), o) = A*Integral(f(o), o) + Integral(g(x), (x, 0, 1))
        Integral(F(o)**2, o) >= 0
        Integral(exp(F(x)), (x, a, b)) > 0 | a < b
        Integral(f(o), o) <= Integral(f(o) + m, o)
        Integral(exp(-s*x), (x, 0, oo)) = 1/s
        Integral(exp(-s*u**2), u) = sqrt(pi/s)
        Integral(1/x**2, (x, s, oo)) = 1/s
        Integral(1/x, (x, 1, 1 + s)) = log(1 + s)
        Integral(abs(x), (x, -s, s)) = s**2
        Integral(Sum(U(j)*o, j), o) = Sum(U(j), j)/2
        diff(Integral(F(y), (y, 0, s)), s) = F(s)
        diff(Integral(F(a*o), o), a) = Integral(o*dF(a*o), o)
        variation(Integral(o*f(o)**2, o), f(o)) = 2*o*f(o)
        variation(Integral(F(o)*f'(o), o), f(o)) = -dF(o)
    """,
    "arrays": """
        (S @ T).T = T.T @ S.T
        S @ (z + A*v) = S @ z + A*(S @ v)
        (X @ z)[i] = Sum(X[i, j]*z[j], j)
        dot(z, X.T @ X @ z) = norm(X @ z)**2
        norm(A*z) = abs(A)*norm(z)
        norm(z) > 0 | z != 0
        outer(z, v) @ p = dot(v, p)*z
        eye(K) @ z = z
        Sum(softmax(z)[k], k) = 1
        softmax(z + A) = softmax(z)
        softmax(z)[k] <= 1
        lse(z + A) = lse(z) + A
        (z*v)[k] = z[k]*v[k]
        det([[A, B], [C, 2]]) = 2*A - B*C
        inv([[P, 0], [A, 1]]) @ [P, A] = [1, 0]
        inv(S) @ S @ z = z | invertible(S)
        dot(z, S @ v) = dot(v, S @ z) | S = S.T
        at(dot(z, v), z[k] = U(k)) = Sum(U(j)*v[j], j)
    """,
    "definitions": """
        D1(A) + D1(B) = F(A) + F(B) | | D1(y): F(y)
        D2(A) = a*B + A | | D1(y): a*y | D2(a): D1(B) + a
        Sum(D1[j], j) = Sum(U(k), k) | | D1[k]: U(k)
        Sum(D1, k) = Sum(U(j), j) | | D1: U(k)
        Sum(D1*V(j), j) = Sum(U(k)*V(j), j, k) | | D1: Sum(U(j), j)
        diff(D2, x) = diff(D2, D1)*dF(x) | | D1: F(x) | D2: G(D1)
        at(D1, x = A) = F(A) | | D1: F(x)
        D1'(A) = dF(A) | | D1(x): F(x)
        dot(D1, D1) = K - 2 | K >= 3 | D1[late]: 1
    """,
    "use": """
        log(P/Q) <= P/Q - 1 | | use: generated-tangent, s = P/Q
        Sum(log(W(k)), k) <= Sum(W(k), k) - K | | use: generated-tangent, s = W(k)
        A**2 <= B**2 | 0 <= A; A <= B | use: generated-order, a = A, b = B
        Sum(U(k), k) > 0 | U(k) > 0 | use: generated-total, z[k] = U(k)
        Sum(1, (j, 1, K - 1)) >= 1 | K >= 2 | use: generated-count, N = K - 1
    """,
}
LAWS = {kind: [law.strip() for law in text.strip().splitlines()] for kind, text in LAWS.items()}

# How each sort of expression is made: its leaves, and the ways to grow it. # is the argument.
GRAMMAR = {
    "A": (
        ["a", "b", "c", "a", "b", "s", "m", "2", "1/2", "-1", "f(b)"],
        ["A + A", "A - A", "A*A", "-A", "A/P", "A**2", "P", "log(P)", "abs(A)", "Sum(U(l), l)"],
    ),
    "P": (
        ["s", "w", "s", "w", "2", "3/2", "sqrt(2)", "K"],
        ["P + P", "P*P", "1/P", "exp(A)", "1 + A**2", "sqrt(P)", "sigma(A)", "m + P"],
    ),
    "M": (["n", "K", "t", "3"], ["M + 1", "-M", "2*M", "M - M"]),
    "U": (
        ["z[#]", "v[#]", "z[#]", "q[#]", "#"],
        ["U(#) + A", "A*U(#)", "U(#)*U(#)", "U(#)**2", "W(#)", "log(W(#))", "f(U(#))"],
    ),
    "W": (["p[#]"], ["exp(U(#))", "P*W(#)", "W(#) + q[#]", "1/W(#)", "1 + U(#)**2"]),
    "R": (["abs(#)", "relu(#)", "(1 if # > 0 else 0)", "#*abs(#)"], ["R(#) + A", "R(# - 1)"]),
}
SORTS = {"B": "A", "C": "A", "Q": "P", "V": "U"}
# Smooth functions with their derivatives.
SMOOTH = [
    ("#**2", "2*#"), ("#**3", "3*#**2"), ("c*#", "c"), ("# + b", "1"), ("exp(#)", "exp(#)"),
    ("sin(#)", "cos(#)"), ("sigma(#)", "sigma(#)*sigma(-#)"), ("softplus(#)", "sigma(#)"),
    ("g(#)", "g'(#)"), ("1/(1 + #**2)", "-2*#/(1 + #**2)**2"), ("#*exp(#)", "(1 + #)*exp(#)"),
]  # fmt: skip
HOLE = re.compile(r"\b([ABCPQM])\b|\b(d?[FG]|[UVWR])\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")

# What a near miss may change, and into what.
SLIPS = [
    (r" \+ ", [" - "]), (r" - ", [" + "]), (r"(?<![\w)\] ])-", [""]), (r"(?<!\*)\*(?!\*)", ["/"]),
    (r"\b0\b", ["1", "-1"]), (r"\b1\b", ["0", "2"]), (r"\b2\b", ["1", "3"]), (r"\b3\b", ["2"]),
    (r"<=", ["<", ">="]), (r">=", [">", "<="]), (r" < ", [" <= ", " > "]),
    (r" > ", [" >= ", " < "]), (r"^", ["2*", "-"]),
    (r" != ", [" >= "]), (r"\bj\b", ["k"]), (r"\bk\b", ["j", "l"]), (r"\bK\b", ["N", "(K - 1)"]),
    (r"\b[PQ]\b", ["A", "m", "B"]), (r"\bW\(", ["U(", "abs(U(j))*W("]), (r"\bp\[", ["z[", "q["]),
    (r"\bs\b", ["a", "m"]), (r"\bm\b", ["a"]), (r"\b[FG]\(", ["R("]), (r"\babs\(", ["("]),
    (r"'\+'", ["'-'"]), (r", '[+-]'", [""]), (r"\boo\b", ["-oo"]), (r"\.T\b", [""]),
    (r"\bA\b", ["B", "x"]), (r"\bt\b", ["n"]), (r"\bn\b", ["a"]), (r"\bM\b", ["A"]),
]  # fmt: skip
# The same may be done to both sides of an equation between numbers.
SURROUNDINGS = ["#*C", "# + C", "exp(#)", "f(#)", "#**2", "Sum(#*X[i, 1], i)"]


@dataclass(frozen=True)
class Statement:
    seed: int
    kind: str
    is_law: bool
    claim: str
    supports: tuple = ()
    options: dict = field(default_factory=dict)

    @property
    def scope(self):
        words = re.findall(r"\w+", f"{self.claim} {self.options}")
        uneven = {name: ends for name, ends in UNEVEN.items() if name in words}
        return SCOPE.extend(indices=uneven) if uneven else SCOPE

    def __str__(self):
        supports = [support.value for support in self.supports]
        return f"{self.seed}: {self.claim}   {self.options or ''} {supports or ''}".strip()


def bracketed(text):
    return text if re.fullmatch(r"\w+(\[[^\]]*\])?", text) else f"({text})"


def expression(sort, depth, random):
    leaves, growths = GRAMMAR[sort]
    if depth == 0:
        return random.choice(leaves)

    def part(hole):
        inner = expression(hole[1] or hole[2], random.randrange(depth), random)
        return bracketed(inner.replace("#", bracketed(hole[3] or "#").replace("(#)", "#")))

    return HOLE.sub(part, random.choice(growths))


def filled(text, random):
    holes = {}
    for name in "FG":
        holes[name], holes[f"d{name}"] = random.choice(SMOOTH)

    def fill(hole):
        name = hole[1] or hole[2]
        if name not in holes:
            holes[name] = expression(SORTS.get(name, name), random.choice((0, 0, 1, 1, 2)), random)
        return bracketed(holes[name].replace("#", bracketed(HOLE.sub(fill, hole[3] or ""))))

    return HOLE.sub(fill, text)


def spoilt(law, random):
    """A hypothesis dropped, or one slip made, in one place or throughout."""
    claim, given, *rest = [*law.split("|"), ""]
    if given.strip() and random.random() < 0.3:
        kept = given.split(";")
        kept.pop(random.randrange(len(kept)))
        return "|".join([claim, ";".join(kept), *rest])
    places = [(found, slips) for old, slips in SLIPS for found in re.finditer(old, law)]
    found, slips = random.choice(places)
    new = random.choice(slips)
    if random.random() < 0.4:
        return found.re.sub(new, law)
    return law[: found.start()] + new + law[found.end() :]


def statement(seed):
    """Every third seed gives a law as it stands."""
    random = Random(seed)
    kind, law = random.choice([(kind, law) for kind, laws in LAWS.items() for law in laws])
    is_law = seed % 3 == 0
    law = law if is_law else spoilt(law, random)
    claim, bar, rest = law.partition("|")
    is_numeric = kind in ("algebra", "cases", "sums", "products") and claim.count(" = ") == 1
    if is_numeric and random.random() < 0.25:
        around = random.choice(SURROUNDINGS)
        claim = " = ".join(around.replace("#", f"({side.strip()})") for side in claim.split(" = "))
    claim, given, *extras = map(str.strip, [*filled(claim + bar + rest, random).split("|"), ""])
    options, supports = {"given": given.split("; ")} if given else {}, []
    for key, _, text in (extra.partition(": ") for extra in extras if extra):
        if key == "when":
            supports.append(when(text))
        elif key == "use":
            name, *changes = re.split(r", (?=[\w\[\]]+ = )", text)
            supports.append(use(name, dict(change.split(" = ") for change in changes)))
        elif key == "sizes":
            options["sizes"] = {"K": [int(text)]}
        elif key == "example":
            options["example"] = {"f(u)": text}
        elif key == "fixed":
            options["fixed"] = text
        else:
            options.setdefault("define", {})[key] = text
    return Statement(seed, kind, is_law, claim, tuple(supports), options)
