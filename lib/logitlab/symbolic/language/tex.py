"""A syntax tree as TeX, in the author's order. Only amsmath is needed."""

import ast
import re
from functools import cache, partial

from ..errors import DerivationError
from .declarations import ENTRYWISE, Declarations
from .syntax import BINDERS, Tree, assignment, called, items, name_in, primed, sides, text_of

GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell"
)
RELATIONS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
FUNCTIONS = {"sigma": r"\sigma", "relu": r"\operatorname{ReLU}", "max": r"\max", "min": r"\min"}
FUNCTIONS |= {name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tanh", "det")}
BARE = ("log", "sin", "cos", "tanh", "det")  # written without brackets around a single symbol

# How tightly a piece holds together. OPEN reaches to the right, as Σ a and log a do.
SUM, SIGNED, DOT, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(8)
Piece = tuple[str, int]


def fenced(tex: str, left: str = "(", right: str = ")") -> str:
    """Plain brackets let a line break inside them, so they grow only around what is tall."""
    if re.search(r"\\(begin|sum|prod|int|frac|left|Big|bigg)", tex):
        if "\\begin" in tex or width(tex) < 24:
            return rf"\left{left} {tex} \right{right}"
        return rf"\biggl{left} {tex} \biggr{right}"
    if left == "(" and re.search(r"\(", tex):
        return rf"\bigl({tex}\bigr)"
    return f"{left}{' ' * left[-1].isalpha()}{tex}{right}"


def width(tex: str) -> float:
    """Roughly how many letters wide some TeX is when typeset."""
    tex = re.sub(r"\\(left|right|bigg?[lr]|operatorname|mathrm|displaystyle|[,;!])", "", tex)
    tex = re.sub(r"\\(log|exp|sin|cos|tanh|max|min|lim|sum|prod|int)", "xxx", tex)
    tex = re.sub(r"\\(?!frac)[a-zA-Z]+", "x", tex).replace(" ", "")
    group = r"\{([^{}]*)\}"
    while True:
        shorter = re.sub(rf"\\frac{group}{group}", lambda m: max(m[1], m[2], key=len) + "x", tex)
        shorter = re.sub(rf"[_^]{group}", lambda m: "x" * ((2 * len(m[1]) + 1) // 3), shorter)
        if shorter == tex:
            return len(re.sub(r"[{}_^]|\\frac", "", tex)) + len(re.findall(r"[-+=<>]", tex))
        tex = shorter


def _word(part: str) -> str:
    if part in GREEK.split():
        return f"\\{part}"
    return rf"\mathrm{{{part}}}" if len(part) > 1 and not part.isdigit() else part


class Printer:
    def __init__(self, vocabulary: Declarations) -> None:
        self.vocabulary = vocabulary
        # A piece is asked for again at each level above it, and a definition at each use.
        self.rank = cache(self._rank)
        self._pieces: dict[tuple[Tree, bool], Piece] = {}
        self.small = False  # inside an exponent or an index, where fractions are written with /

    def __call__(self, tree: Tree, least: int = SUM) -> str:
        tex, level = self.piece(tree)
        return fenced(tex) if level < least else tex

    def script(self, tree: Tree) -> str:
        before, self.small = self.small, True
        tex = self(tree)
        self.small = before
        return tex.replace(r"\,", " ").replace(r"\bigl", "").replace(r"\bigr", "")

    def name(self, name: str) -> str:
        if name in self.vocabulary.tex:
            return self.vocabulary.tex[name]
        if name == "oo":
            return r"\infty"
        stem, suffix = re.fullmatch(r"(.+?)_?((?<=_).*|\d*)", name).groups()  # type: ignore[union-attr]
        stem, suffix = _word(stem), _word(suffix.strip("_").replace("_", ","))
        return f"{stem}_{{{suffix}}}" if suffix else stem

    def _rank(self, tree: Tree, parameters: tuple[tuple[str, int], ...] = ()) -> int:
        """How many axes a value has, which decides between ab, a·b and a ⊙ b."""
        rank = partial(self.rank, parameters=parameters)
        match tree:
            case ast.Name(name) if name in dict(parameters):
                return dict(parameters)[name]
            case ast.Name(name) if (
                entry := self.vocabulary.names.get(name)
            ) and not entry.is_letter:
                own = len(entry.arguments) if entry.form == "[]" else 0
                return own + (rank(entry.body) if entry.body else 0)
            case ast.Subscript(inner, where):
                return max(0, rank(inner) - len(items(where)))
            case ast.BinOp(left, ast.MatMult(), right):
                return rank(left) + rank(right) - 2
            case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
                return max(rank(left), rank(right))
            case ast.UnaryOp(_, inner) | ast.Attribute(inner):
                return rank(inner)
            case ast.List([first, *_]):
                return 1 + rank(first)
            case ast.Call(function, args) if args:
                name = primed(called(tree) or "")[0]
                if name in ("diff", "grad", "hessian"):
                    return sum(map(rank, args)) + (name == "hessian") * rank(args[-1])
                if (entry := self.vocabulary.names.get(name)) and entry.body:
                    passed = zip(map(name_in, entry.arguments), map(rank, args))
                    return self.rank(entry.body, tuple(passed))
                if entry or name in ENTRYWISE or isinstance(function, ast.Call):
                    return max(map(rank, args))
                fixed = {"outer": 2, "eye": 2, "dot": 0, "norm": 0, "det": 0}
                return fixed.get(name, rank(args[0]) - (name == "lse"))
        return 0

    def piece(self, tree: Tree) -> Piece:
        if (key := (tree, self.small)) not in self._pieces:
            self._pieces[key] = self._piece(tree)
        return self._pieces[key]

    def _piece(self, tree: Tree) -> Piece:
        match tree:
            case ast.Constant(value):
                tex, scaled = re.subn(r"[eE]\+?(-?\d+)$", r" \\times 10^{\1}", repr(value))
                return tex, DOT if scaled else ATOM
            case ast.Name(name):
                return self.name(name), ATOM
            case ast.UnaryOp(op, inner):
                return ("-" if isinstance(op, ast.USub) else "+") + self(inner, DOT), SIGNED
            case ast.BinOp():
                return self.binary(tree)
            case ast.Attribute(inner):
                return self.raised(inner, r"\top"), POWER
            case ast.Subscript(inner, where):
                return self.lowered(self(inner, ATOM), items(where)), ATOM
            case ast.List(rows):
                cells = (row.elts if isinstance(row, ast.List) else [row] for row in rows)
                body = r" \\ ".join(" & ".join(map(self.script, row)) for row in cells)
                return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}", ATOM
            case ast.IfExp():
                rows_of = []
                while isinstance(tree, ast.IfExp):
                    rows_of.append(rf"{self(tree.body)} & \text{{if }} {self(tree.test)}")
                    tree = tree.orelse
                body = r" \\ ".join([*rows_of, rf"{self(tree)} & \text{{otherwise}}"])
                return rf"\begin{{cases}} {body} \end{{cases}}", SUM
            case ast.Compare():
                trees, relations = sides(tree)
                rest = (f"{RELATIONS[r]} {self(side)}" for r, side in zip(relations, trees[1:]))
                return " ".join([self(trees[0]), *rest]), SUM
            case ast.Call():
                return self.call(tree)
        raise DerivationError(f"`{text_of(tree)}` is not an expression that can be shown")

    def raised(self, base: Tree, power: str) -> str:
        tex = self(base, ATOM)
        clash = not tex.endswith((")", "]", "vert", "Vert")) and re.search(r"[\^']", tex)
        return f"{fenced(tex) if clash else tex}^{{{power}}}"

    def lowered(self, base: str, indices: list[Tree]) -> str:
        printed = list(map(self.script, indices))
        simple = all(isinstance(i, ast.Name) and width(p) == 1 for i, p in zip(indices, printed))
        index = (" " if simple else ",").join(printed)
        if own := re.fullmatch(r"(\\?[a-zA-Z]+)_(?:\{([^{}]*|\\mathrm\{\w+\})\}|(\w|\\\w+))", base):
            return f"{own[1]}_{{{own[2] or own[3]},{index}}}"
        clash = "_" in base and not base.endswith((")", "]"))
        return f"{fenced(base) if clash else base}_{{{index}}}"

    def binary(self, tree: ast.BinOp) -> Piece:
        left, op, right = tree.left, tree.op, tree.right
        if isinstance(op, (ast.Add, ast.Sub)):
            first = self(left, SIGNED if isinstance(left, ast.IfExp) else SUM)
            return f"{first} {'+' if isinstance(op, ast.Add) else '-'} {self(right, DOT)}", SUM
        if isinstance(op, ast.Pow):
            return self.raised(left, self.script(right)), POWER
        if isinstance(op, ast.Div):
            if isinstance(left, ast.UnaryOp) and isinstance(left.op, ast.USub):
                return "-" + self(ast.BinOp(left.operand, op, right)), SIGNED
            if self.small:
                level = self.piece(left)[1]
                top = self.closed(left) if level == SIGNED else self(left, PRODUCT)
                return f"{top}/{self(right, POWER)}", SIGNED if level == SIGNED else DOT
            return rf"\frac{{{self(left)}}}{{{self(right)}}}", FRACTION
        return self.times(tree, last=True)

    def times(self, tree: ast.BinOp, last: bool) -> Piece:
        left, right = tree.left, tree.right
        if isinstance(tree.op, ast.MatMult) and self.rank(left) == 1:
            if self.is_row(left):
                return self.juxtaposed(left, right, last)
            if self.rank(right) == 1:
                return self.dot(left, right)
            left = ast.Attribute(left, "T")
        elif isinstance(tree.op, ast.Mult) and self.rank(left) and self.rank(right):
            return rf"{self.closed(left)} \odot {self(right, OPEN)}", DOT
        return self.juxtaposed(left, right, last)

    def is_row(self, tree: Tree) -> bool:
        """Whether a vector is printed lying down, as vᵀ and vᵀA are."""
        if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.MatMult):
            return self.rank(tree.left) == 1
        return isinstance(tree, ast.Attribute)

    def dot(self, left: Tree, right: Tree) -> Piece:
        return rf"{self.closed(left)} \cdot {self(right, OPEN)}", DOT

    def closed(self, tree: Tree) -> str:
        """A left factor, made unable to swallow what follows it."""
        match tree:
            case ast.UnaryOp(ast.USub(), inner) if self.piece(inner)[1] != SIGNED:
                return "-" + self.closed(inner)
            case ast.BinOp(_, ast.Mult() | ast.MatMult()):
                tex, level = self.times(tree, last=False)
                return fenced(tex) if level == DOT else tex
            case ast.BinOp(_, ast.Div()) if not self.small:
                return self(tree)
            case ast.Call(ast.Name(name), [inner]) if name in BARE:
                return FUNCTIONS[name] + fenced(self(inner))
        return self(tree, PRODUCT)

    def joined(self, first: str, right: Tree, last: bool) -> str:
        signed = self.piece(right)[1] == SIGNED
        second = self(right, OPEN) if last or signed else self.closed(right)
        if second[0].isdigit() or first[-1].isdigit() and second.startswith(r"\frac"):
            return rf"{first} \cdot {second}"
        thin = second.startswith(("(", r"\bigl", r"\left(")) or first.endswith((")", "vert"))
        thin = thin and not first[-1].isdigit() or re.match(r"\\sigma|\w'*\(", second) is not None
        return rf"{first}\,{second}" if thin else f"{first} {second}"

    def juxtaposed(self, left: Tree, right: Tree, last: bool = True) -> Piece:
        tex = self.joined(self.closed(left), right, last)
        reaches = last and self.piece(right)[1] == OPEN
        return tex, SIGNED if tex[0] in "+-" else OPEN if reaches else PRODUCT

    def call(self, tree: ast.Call) -> Piece:
        name, args = called(tree), tree.args
        if name in BINDERS:
            return self.binder(str(name), args[0], args[1:]), OPEN
        if name in ("diff", "grad", "hessian", "variation"):
            return self.derivative(str(name), args[0], args[1:])
        match name, args:
            case "exp", [x]:
                small = self.script(x)
                is_short = width(small) < 16 and not re.search(r"\\(sum|int|prod)", small)
                if is_short and not self.small:
                    return f"e^{{{small}}}" if small != "1" else "e", POWER
            case "sqrt", [x]:
                return rf"\sqrt{{{self(x)}}}", FRACTION
            case "abs", [x]:
                return fenced(self(x), r"\lvert", r"\rvert"), ATOM
            case "norm", [x]:
                return fenced(self(x), r"\lVert", r"\rVert"), ATOM
            case "delta", _:
                return self.lowered(r"\delta", args), ATOM
            case "xlogy", [x, y]:
                return self.juxtaposed(x, ast.Call(ast.Name("log"), [y], []))
            case "dot", [x, y]:
                return self.dot(x, y)
            case "outer", [x, y]:
                return self.joined(self.closed(x), ast.Attribute(y, "T"), last=True), PRODUCT
            case "inv", [x]:
                return self.raised(x, "-1"), POWER
            case "eye", _:
                return self.lowered("I", args), ATOM
            case "finite", [x]:
                return rf"{self(x)} \text{{ converges}}", SUM
            case "invertible", [x]:
                return rf"{self(x)} \text{{ is invertible}}", SUM
            case "limit", [body, letter, point, *side]:
                sign = "".join(f"^{{{ast.literal_eval(s)}}}" for s in side)
                target = f"{{{self.script(point)}}}{sign}" if sign else self.script(point)
                return rf"\lim_{{{self(letter)} \to {target}}} {self(body, DOT)}", OPEN
            case "at", [body, *changes]:
                where = r",\;".join(" = ".join(map(self.script, assignment(c))) for c in changes)
                inner = self(body, FRACTION)
                bar = r"\bigg|" if re.search(r"\\(frac|sum|int)", inner) else r"\big|"
                return f"{inner}{bar}_{{{where}}}", DOT
            case _, [x] if name in BARE:
                tex, level = self.piece(x)
                if level in (FRACTION, ATOM) or called(x) in BINDERS:
                    return f"{FUNCTIONS[str(name)]} {tex}", OPEN
                return FUNCTIONS[str(name)] + fenced(tex), FRACTION
        return self.function(tree.func) + fenced(", ".join(map(self, args))), ATOM

    def function(self, tree: Tree) -> str:
        if isinstance(tree, ast.Call):
            slots = "".join(rf"\partial_{{{self(slot)}}}" for slot in tree.args[1:])
            return f"{slots} {self.function(tree.args[0])}"
        name, count = primed(name_in(tree))
        own = name in self.vocabulary.names or name == "O"
        tex = self.name(name) if own else FUNCTIONS.get(name, rf"\operatorname{{{name}}}")
        if count and "^" in tex:
            tex = f"{{{tex}}}"
        return tex + ("'" * count if count < 4 else f"^{{({count})}}")

    def binder(self, kind: str, body: Tree, ranges: list[Tree]) -> str:
        signs, letters = list[str](), list[str]()
        for letter, *ends in map(items, ranges):
            declared = not ends
            ends = ends or list(self.vocabulary[name_in(letter)].arguments)
            low, high = map(self.script, ends)
            if kind == "Integral":
                signs.append(rf"\int_{{{low}}}^{{{high}}}")
                letters.insert(0, rf"\,d{self(letter)}")
            else:
                full = f"_{{{self(letter)}={low}}}^{{{high}}}"
                span = f"_{{{self(letter)}}}" if declared and self.small else full
                signs.append(("\\sum" if kind == "Sum" else "\\prod") + span)
        return f"{''.join(signs)} {self(body, DOT)}{''.join(letters)}"

    def derivative(self, kind: str, body: Tree, wrt: list[Tree]) -> Piece:
        if kind in ("grad", "hessian"):
            nabla = rf"\nabla{'^{2}' * (kind == 'hessian')}"
            signs = "".join(f"{nabla}_{{{self.script(x)}}}" for x in reversed(wrt))
            operand = self(body, OPEN if called(body) in BINDERS else POWER)
            return f"{signs} {operand}", PRODUCT if self.piece(body)[1] == ATOM else OPEN
        declared = ((n, e) for n, e in self.vocabulary.names.items() if e.form != "()")
        numbers = {name for name, entry in declared if entry.kind not in ("defined", "size")}
        moving = numbers & self.vocabulary.free(body)
        plain = all(isinstance(x, ast.Name) and not self.rank(x) and moving <= {x.id} for x in wrt)
        d = r"\delta " if kind == "variation" else "d" if plain else r"\partial "
        count = f"^{{{len(wrt)}}}" if len(wrt) > 1 else ""
        if count and len(set(map(text_of, wrt))) == 1:
            bottom = d + self.raised(wrt[0], str(len(wrt)))
        else:
            bottom = r"\,".join(d + self(x) for x in wrt)
        tex, level = self.piece(body)
        if level == ATOM and width(tex) < 9:
            return rf"\frac{{{d}{count}{tex}}}{{{bottom}}}", FRACTION
        operand = tex if level >= FRACTION or called(body) in (*BINDERS, *BARE) else fenced(tex)
        return rf"\frac{{{d}{count}}}{{{bottom}}} {operand}", OPEN
