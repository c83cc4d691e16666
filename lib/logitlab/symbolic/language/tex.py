"""A syntax tree as TeX, in the author's order. Only amsmath is needed."""

import ast
import re
from functools import cache, partial

from ..errors import DerivationError
from . import syntax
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
                return max(0, rank(left) + rank(right) - 2)  # a parameter's is not known
            case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
                return max(rank(left), rank(right))
            case ast.UnaryOp(_, inner) | ast.Attribute(inner):
                return rank(inner)
            case ast.List([first, *_]):
                return 1 + rank(first)
            case ast.Call(function, args) if args:
                named = function.args[0] if isinstance(function, ast.Call) else function
                name = primed(name_in(named))[0]
                if name in ("diff", "grad", "hessian"):
                    return sum(map(rank, args)) + (name == "hessian") * rank(args[-1])
                if (entry := self.vocabulary.names.get(name)) and entry.body:
                    passed = zip(map(name_in, entry.arguments), map(rank, args))
                    return self.rank(entry.body, tuple(passed))
                if entry or name in ENTRYWISE:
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
            case ast.Attribute(inner, "T") if self.rank(inner) == 1:
                return self.piece(inner)  # a vector is a column, except where `times` lays it down
            case ast.Attribute(inner):
                return self.row(inner), PRODUCT if self.starts_with_row(inner) else POWER
            case ast.Subscript(inner, where):
                return self.lowered(self(inner, ATOM), items(where), self.rank(tree) > 0), ATOM
            case ast.List(rows):
                body = r" \\ ".join(map(self.cells, rows))
                return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}", ATOM
            case ast.IfExp():
                rows_of, word = [], "if"
                while isinstance(tree, ast.IfExp):
                    rows_of.append(rf"{self(tree.body)} & \text{{{word} }} {self(tree.test)}")
                    tree, word = tree.orelse, "else if"
                body = r" \\ ".join([*rows_of, rf"{self(tree)} & \text{{otherwise}}"])
                return rf"\begin{{cases}} {body} \end{{cases}}", SUM
            case ast.Compare():
                trees, relations = sides(tree)
                rest = (f"{RELATIONS[r]} {self(side)}" for r, side in zip(relations, trees[1:]))
                return " ".join([self(trees[0]), *rest]), SUM
            case ast.Call():
                return self.call(tree)
        raise DerivationError(f"`{text_of(tree)}` is not an expression that can be shown")

    def cells(self, row: Tree) -> str:
        if isinstance(row, ast.List):
            return " & ".join(map(self.script, row.elts))
        return self.row(row) if self.rank(row) == 1 else self.script(row)

    def raised(self, base: Tree, power: str) -> str:
        tex = self(base, ATOM)
        clash = not tex.endswith((")", "]", "vert", "Vert")) and re.search(r"[\^']", tex)
        return f"{fenced(tex) if clash else tex}^{{{power}}}"

    def lowered(self, base: str, indices: list[Tree], is_row: bool = False) -> str:
        product = r"\\?[a-zA-Z]+( \\?[a-zA-Z]+)+"  # which would pass for several indices
        product += r"|\d ?[\w\\ ]+" * is_row  # as 2j and 12 would, where one is missing
        printed = [fenced(p) if re.fullmatch(product, p) else p for p in map(self.script, indices)]
        simple = all(isinstance(i, ast.Name) and width(p) == 1 for i, p in zip(indices, printed))
        index = (" " if simple else ",").join(printed)
        if own := re.fullmatch(r"(\\?[a-zA-Z]+)_(?:\{([^{}]*|\\mathrm\{\w+\})\}|(\w|\\\w+))", base):
            return f"{own[1]}_{{{own[2] or own[3]},{index}}}"
        clash = base.endswith("vert") or "_" in base and not base.endswith((")", "]"))
        return f"{fenced(base) if clash else base}_{{{index}}}"

    def binary(self, tree: ast.BinOp) -> Piece:
        left, op, right = tree.left, tree.op, tree.right
        if isinstance(op, (ast.Add, ast.Sub)):
            running = {
                x for part in ast.walk(left) for x in syntax.moved_by(part, syntax.OPEN_ENDED)
            }
            swallows = isinstance(left, ast.IfExp) or running & self.vocabulary.free(right)
            first = fenced(self(left)) if swallows else self(left)
            reaches_back = syntax.moved_by(right, ("at",)) & self.vocabulary.free(left)
            second = self(right, ATOM if reaches_back else DOT)
            return f"{first} {'+' if isinstance(op, ast.Add) else '-'} {second}", SUM
        if isinstance(op, ast.Pow):
            power = self.script(right)
            is_like_transpose = power == "T" and self.rank(left)
            return self.raised(left, "(T)" if is_like_transpose else power), POWER
        if isinstance(op, ast.Div):
            if isinstance(left, ast.UnaryOp) and isinstance(left.op, ast.USub):
                return "-" + self(ast.BinOp(left.operand, op, right)), SIGNED
            if self.small:
                level = self.piece(left)[1]
                is_open = level == SIGNED or self.slope_reaches(left, right)
                top = self.factor(left, right) if is_open else self(left, PRODUCT)
                return f"{top}/{self(right, POWER)}", SIGNED if level == SIGNED else DOT
            bottom = re.sub(r"^d( |\\,)(?![-+]|\\[co]dot)", r"d \\cdot ", self(right))  # not dx
            return rf"\frac{{{self(left)}}}{{{bottom}}}", FRACTION
        return self.times(tree, last=True)

    def times(self, tree: ast.BinOp, last: bool) -> Piece:
        left, right = tree.left, tree.right
        if isinstance(tree.op, ast.MatMult) and self.rank(left) == 1:
            if self.rank(right) == 2:  # every vector is a column, so this row is stood up
                return rf"{fenced(self.row(tree))}^{{\top}}", POWER
            is_row = isinstance(left, ast.Attribute) or self.starts_with_row(left)
            if self.rank(right) == 1 and not is_row:
                return self.dot(left, right)
            return self.juxtaposed(self.row(left), right, last)[0], DOT
        if isinstance(tree.op, ast.Mult) and self.rank(left) and self.rank(right):
            return self.dot(left, right, r"\odot")
        return self.juxtaposed(self.factor(left, right), right, last)

    def slope_reaches(self, left: Tree, right: Tree) -> bool:
        """Whether ∇f g could pass for ∇(f g)."""
        moved = (syntax.moved_by(part, ("grad", "hessian")) for part in ast.walk(left))
        return any(names & self.vocabulary.free(right) for names in moved)

    def factor(self, left: Tree, right: Tree) -> str:
        return fenced(self(left)) if self.slope_reaches(left, right) else self.closed(left)

    def starts_with_row(self, t: Tree) -> bool:
        return isinstance(t, ast.BinOp) and type(t.op) is ast.MatMult and self.rank(t.left) == 1

    def row(self, tree: Tree) -> str:
        """The transpose, which for a vector is vᵀ or vᵀA."""
        if isinstance(tree, ast.BinOp) and self.starts_with_row(tree) and self.rank(tree) == 1:
            return self.juxtaposed(self.row(tree.left), tree.right, last=False)[0]
        return self.raised(tree, r"\top")

    def dot(self, left: Tree, right: Tree, sign: str = r"\cdot") -> Piece:
        least = POWER if r"\cdot" in self(right) else OPEN  # one dot after another has no order
        return f"{self.closed(left)} {sign} {self(right, least)}", DOT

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

    def juxtaposed(self, first: str, right: Tree, last: bool = True) -> Piece:
        level = self.piece(right)[1]
        second = self(right, OPEN) if last or level == SIGNED else self.closed(right)
        thin = second.startswith(("(", r"\bigl", r"\left(")) or first.endswith((")", "vert"))
        thin = thin and not first[-1].isdigit() or re.match(r"\\sigma|\w'*\(", second) is not None
        needs_dot = second[0].isdigit() or first[-1].isdigit() and second.startswith(r"\frac")
        tex = first + (r" \cdot " if needs_dot else r"\," if thin else " ") + second
        return tex, SIGNED if tex[0] in "+-" else OPEN if last and level == OPEN else PRODUCT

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
            case (("abs" | "norm"), [x]):
                bar, inner = "vert" if name == "abs" else "Vert", self(x)
                inner = fenced(inner) if bar in inner else inner  # |a|b|c| has two readings
                return fenced(inner, rf"\l{bar}", rf"\r{bar}"), ATOM
            case "delta", _:
                return self.lowered(r"\delta", args), ATOM
            case "xlogy", [x, y]:
                return self.binary(ast.BinOp(x, ast.Mult(), ast.Call(ast.Name("log"), [y], [])))
            case "dot", [x, y]:
                return self.dot(x, y)
            case "outer", [x, y]:
                return self.juxtaposed(self.factor(x, y), ast.Attribute(y, "row"))
            case "inv", [x]:
                return self.raised(x, "-1"), POWER
            case "eye", _:
                return self.lowered("I", args), POWER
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
        tex = self.function(tree.func) + fenced(", ".join(map(self, args)))
        return tex, ATOM if name else FRACTION  # a power of ∂₁g(u, v) needs brackets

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
            ends = ends or list(self.vocabulary[name_in(letter)].arguments)
            low, high = map(self.script, ends)
            if kind == "Integral":
                signs.append(rf"\int_{{{low}}}^{{{high}}}")
                letters.insert(0, rf"\,d{self(letter)}")
            else:
                sign = r"\sum" if kind == "Sum" else r"\prod"
                signs.append(f"{sign}_{{{self(letter)}={low}}}^{{{high}}}")
        inline = (ast.Mult, ast.Div) if self.small else (ast.Mult,)
        last = body.right if isinstance(body, ast.BinOp) and type(body.op) in inline else letter
        trails = kind == "Product" and name_in(letter) not in self.vocabulary.free(last)  # Π a_j b
        return f"{''.join(signs)} {self(body, ATOM if trails else DOT)}{''.join(letters)}"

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
