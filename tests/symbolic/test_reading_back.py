"""The TeX of a random expression, read as a mathematician reads it, has the expression's value."""

import random
import re

import numpy as np

from logitlab.symbolic import Scope

SCOPE = Scope("a b v[2] w[2] A[2, 2] B[2, 2]", indices={"j": "2"})
VALUES = {"a": 0.7, "b": -1.3, "j": 2.0, "v": np.array([0.3, -1.1]), "w": np.array([-0.8, 1.9])}
VALUES |= {"A": np.array([[0.2, -1.4], [0.9, 0.6]]), "B": np.array([[1.2, 0.4], [-0.5, -1.7]])}
# S is a number, V a vector and M a matrix.
LEAVES = {"S": ["a", "b", "j", "2", ".5", "3."], "V": ["v", "w"], "M": ["A", "B"]}
FORMS = {
    "S": "S+S S-S S*S S*S S/S -S S**2 2**S exp(S) sin(S) abs(S) Sum(S,j) dot(V,V) V@V V@M@V det(M)",
    "V": "V+V V-V -V S*V V*S V*V V/S M@V Sum(V,j) [S,S]",
    "M": "M+M M-M -M S*M M*S M*M M@M M.T outer(V,V) [V,V]",
}
PYTHON = {"exp": np.exp, "sin": np.sin, "dot": np.dot, "outer": np.outer, "det": np.linalg.det}
PYTHON |= {"array": np.array, "total": lambda term: term(1.0) + term(2.0)}
ENDS = {"+", "-", "/", ")", "}", "&", r"\\", r"\cdot", r"\odot", r"\bigr|", "END", None}


def expression(kind, depth, rng):
    """The same expression in the language of derivations, and in Python."""
    if depth == 0 or rng.random() < 0.2:
        return (rng.choice(LEAVES[kind]),) * 2
    form = rng.choice(FORMS[kind].split())
    ours, pythons = "", ""
    for n, piece in enumerate(re.split(r"\b([SVM])\b", form)):
        pair = [f"({text})" for text in expression(piece, depth - 1, rng)] if n % 2 else [piece] * 2
        ours, pythons = ours + pair[0], pythons + pair[1]
    if form.startswith("Sum"):
        pythons = f"total(lambda j: {pythons[4:-3]})"
    return ours, f"array({pythons})" if form.startswith("[") else pythons


def product(x, y):
    found = x @ y if np.ndim(x) and np.ndim(y) else x * y
    return found.item() if np.shape(found) == (1, 1) else found


class Reading:
    """Space means nothing, vectors are columns, a/bc is a/(bc), sin ab is sin(ab), and a bar
    closes whenever it can. A sum reaches past a + or − to any later term that holds its letter.
    """

    def __init__(self, tex):
        tex = re.sub(r"\\[lr]vert", "|", re.sub(r"\\,| (?=[\d.])", "", tex))
        tex = re.sub(r"\\(left|biggl)\|", r"\\bigl|", re.sub(r"\\(right|biggr)\|", r"\\bigr|", tex))
        tex = re.sub(r"\\(left|right|bigg?[lr])(?=[()])", "", tex)
        tex = tex.replace(r"\begin{pmatrix}", " BEGIN ").replace(r"\end{pmatrix}", " END ")
        tex = re.sub(r"\\sum_\{j(=1\}\^\{2)?\}", r"\\sum ", tex)
        self.tokens = re.findall(r"BEGIN|END|\\big[lr]\||\\[a-z]+|\\\\|[\d.]+|\S", tex) + [None]
        self.place, self.j, self.in_bars, self.saw_j = 0, VALUES["j"], False, False

    def took(self, *tokens):
        token = self.tokens[self.place]
        self.place += token in tokens
        return token if token in tokens else None

    def until(self, end, in_bars=False):
        before, self.in_bars = self.in_bars, in_bars
        value = self.terms()
        self.in_bars = before
        assert end is None or self.took(end)
        return value

    def cells(self, end):
        first = self.until(None)
        return np.hstack([first, self.until(end)]) if self.took("&", end) == "&" else first

    def group(self):
        assert self.took("{")
        return "T" if self.took(r"\top") and self.took("}") else self.until("}")

    def terms(self):
        value = self.term()
        while self.tokens[self.place] in ("+", "-"):
            value = value + self.term()
        return value

    def term(self):
        if sign := self.took("+", "-"):
            return self.term() if sign == "+" else -self.term()
        value = self.factors()
        while sign := self.took("/", r"\cdot", r"\odot"):
            other = self.factors()
            if sign == r"\cdot":
                are_vectors = np.shape(value) == np.shape(other) == (2, 1)
                value = product(value.T if are_vectors else value, other)
            else:
                value = value / other if sign == "/" else value * other
        return value

    def factors(self):
        value = self.factor()
        while self.tokens[self.place] not in ENDS | ({"|"} if self.in_bars else set()):
            value = product(value, self.factor())
        return value

    def factor(self):
        value = self.atom()
        while self.took("^"):
            power = self.group()
            value = value.T if isinstance(power, str) else value**power
        return value

    def summand(self):
        value = self.term()
        while self.tokens[self.place] in ("+", "-"):
            start, self.saw_j = self.place, False
            more = self.term()
            if not self.saw_j:
                self.place = start
                break
            value = value + more
        return value

    def atom(self):
        token = self.tokens[self.place]
        self.place += 1
        match token:
            case "(":
                return self.until(")")
            case "|" | r"\bigl|":
                return abs(self.until(token.replace("l", "r"), in_bars=token == "|"))
            case r"\frac":
                return self.group() / self.group()
            case r"\sin" | r"\det" | r"\exp":
                return PYTHON[token[1:]](self.until(")") if self.took("(") else self.factors())
            case r"\sum":
                start, outer, value = self.place, (self.j, self.saw_j), 0
                for j in (1.0, 2.0):
                    self.place, self.j = start, j
                    value = value + self.summand()
                self.j, self.saw_j = outer
                return value
            case "BEGIN":
                return np.vstack([self.cells(r"\\"), self.cells("END")])
            case "j":
                self.saw_j = True
                return self.j
        value = np.e if token == "e" else VALUES[token] if token in VALUES else float(token)
        return value[:, None] if np.ndim(value) == 1 else value


def misread(count, seed=0):
    rng = random.Random(seed)
    for _ in range(count):
        text, python = expression(rng.choice("SSVM"), rng.choice([2, 3, 4]), rng)
        with np.errstate(all="raise"):
            try:
                meant = eval(python, PYTHON | VALUES)
            except ArithmeticError:
                continue
            tex = SCOPE.tex(text)
            try:
                read = Reading(tex).until(None)
            except (ArithmeticError, AssertionError, ValueError):
                read = np.nan
        if np.max(np.abs(meant)) < 1e6 and not (
            np.size(read) == np.size(meant) and np.allclose(np.ravel(read), np.ravel(meant))
        ):
            yield text, tex


def test_what_is_printed_reads_back_as_what_was_written():
    assert not list(misread(2_000))
