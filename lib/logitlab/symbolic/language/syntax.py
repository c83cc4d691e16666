"""Text to syntax trees. Python's parser reads the text, and nothing is ever run."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..errors import DerivationError

Tree = ast.expr
RELATIONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
BINDERS = ("Sum", "Product", "Integral")
OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult)
FORMS = {
    **{name: f"{name}(y, x) or {name}(y, (x, a, b))" for name in BINDERS},
    **{name: f"{name}(y, x)" for name in ("diff", "grad", "hessian")},
    **{name: f"{name}(y)" for name in ("finite", "invertible")},
    "limit": 'limit(y, x, 0) or limit(y, x, 0, "+")',
    "at": "at(y, x = 0)",
    "variation": "variation(J, f(x))",
    "partial": "partial(g, 1)(u, v)",
}
DERIVATIVES = ("diff", "grad", "hessian")
OPEN_ENDED = ("Sum", "Product", "limit")  # nothing on the page shows where their letter stops
MOVERS = (*BINDERS, *DERIVATIVES, "limit", "variation", "at")
LONGEST = 2_000  # characters in a line
MOST_LEVELS = 100  # operations, one inside another; each + of a long sum is a level
MOST_DECIMALS = 300  # digits in a number as it is written, or zeros that its exponent stands for


class Decimal(float):
    """A decimal that remembers its digits, so that 7.7 is exactly 77/10."""

    digits: str

    def __repr__(self) -> str:
        return self.digits


@lru_cache(maxsize=2_000)
def parse(text: str) -> Tree:
    """The tree of an expression or a statement. Whatever is outside the grammar is refused."""
    if len(text) > LONGEST:
        raise DerivationError(f"a line may have at most {LONGEST:,} characters")
    if "#" in text or not text.strip():
        raise DerivationError("a line of mathematics cannot be empty, or hold a #")
    source = " ".join(text.split()).replace("^", "**")
    source = re.sub(r"(\w)('+)(?=\()", lambda m: f"{m[1]}__{len(m[2])}", source)
    source = re.sub(r"\blambda(?=\b|__)", "lambda_", source)
    source = re.sub(r"(?<![<>!=])=(?!=)", "==", source)
    try:
        tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except (SyntaxError, ValueError) as error:
        if "too many nested" in error.args[0]:
            raise _too_deep() from None
        raise DerivationError(f"cannot read `{text.removeprefix('_ ')}`: {error.args[0]}") from None
    level: list[ast.AST] = [tree]
    for _ in range(MOST_LEVELS):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise _too_deep()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.value = _number(node, source)
    for item in items(tree):
        _require_grammar(item, statement=True)
    return tree


def _too_deep() -> DerivationError:
    return DerivationError(f"a line may chain or nest at most {MOST_LEVELS} operations")


def _number(node: ast.Constant, source: str) -> Any:
    written = source.encode()[node.col_offset : node.end_col_offset].decode().replace("_", "")
    digits, _, exponent = (written, "", "") if "x" in written else written.lower().partition("e")
    if len(digits) + abs(int(exponent or 0)) > MOST_DECIMALS + 1:
        raise DerivationError(f"a number may be written with at most {MOST_DECIMALS} digits")
    if type(node.value) is not float:
        return node.value
    number = Decimal(node.value)
    number.digits = re.sub(r"(?<!\d)(?=\.)|(?<=\.)(?!\d)", "0", written)  # 0.5 for .5
    return number


def _require_grammar(tree: Tree, statement: bool = False) -> None:
    """Every later reader of a tree may rely on these forms."""
    match tree:
        case ast.Name(name) if "__" in name:  # which would be taken for a primed one
            raise DerivationError(f"{name} is reserved; choose another name")
        case ast.Name() | ast.Constant(int() | float()) if text_of(tree) not in ("True", "False"):
            inner = []
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand) | ast.Attribute(operand, "T"):
            inner = [operand]
        case ast.BinOp(left, operator, right) if isinstance(operator, OPERATORS):
            inner = [left, right]
        case ast.Compare() if statement:
            inner = sides(tree)[0]
        case ast.IfExp(test, yes, no) if len(sides(test)[1]) == 1:
            if isinstance(yes, ast.Compare):
                raise DerivationError("put brackets around `a if x > 0 else b`")
            inner = [*sides(test)[0], yes, no]
        case ast.List([_, *_] as rows):
            inner = rows
        case ast.Subscript(array, where) if items(where):
            inner = [array, *items(where)]
        case ast.Call(_, [_, *_], []):
            inner = _operands(tree)
        case _:
            raise DerivationError(f"`{text_of(tree)}` is not an expression that can be checked")
    for part in inner:
        _require_grammar(part)


def _operands(call: ast.Call) -> list[Tree]:
    """The expressions inside a call, if it has the form that its name asks for."""
    name, (body, *rest) = called(call), call.args
    match name, rest:
        case (("Sum" | "Product" | "Integral"), [_, *_]) if all(
            len(items(span)) in (1, 3) and isinstance(items(span)[0], ast.Name) for span in rest
        ):
            return [body, *(end for span in rest for end in items(span))]
        case "limit", [ast.Name(), point] | [ast.Name(), point, ast.Constant("+" | "-")]:
            return [body, point]
        case "at", [_, *_]:
            return [body, *(side for change in rest for side in assignment(change))]
        case ("diff" | "grad", [_, *_]) | ("hessian" | "variation", [_]):
            return call.args
        case (("finite" | "invertible"), []):
            return call.args
    if name in FORMS:
        raise DerivationError(f"{name} is written as in {FORMS[name]}")
    match call.func:
        case ast.Name():
            return call.args
        case ast.Call(ast.Name("partial"), [ast.Name(), _, *_] as slots, []):
            if not all(isinstance(slot, ast.Constant) for slot in slots[1:]):
                raise DerivationError(f"partial takes a position, as in {FORMS['partial']}")
            return [*slots, *call.args]
    raise DerivationError(f"`{text_of(call.func)}` is not a function; is a * missing?")


@lru_cache(maxsize=2_000)
def text_of(tree: Tree) -> str:
    source = re.sub(r"__(\d)\(", lambda m: "'" * int(m[1]) + "(", ast.unparse(tree))
    return re.sub(r"\blambda_\b", "lambda", source).replace("==", "=")


def sides(tree: Tree) -> tuple[list[Tree], list[str]]:
    """The expressions of `a < b = c`, and the relations between them."""
    if not isinstance(tree, ast.Compare):
        return [tree], []
    if any(type(op) not in RELATIONS for op in tree.ops):
        raise DerivationError(f"`{text_of(tree)}` has a relation other than = != < <= > >=")
    return [tree.left, *tree.comparators], [RELATIONS[type(op)] for op in tree.ops]


def continues(text: str) -> bool:
    return text.lstrip()[:1] in ("=", "<", ">", "!")


def items(tree: Tree) -> list[Tree]:
    return list(tree.elts) if isinstance(tree, ast.Tuple) else [tree]


def primed(name: str) -> tuple[str, int]:
    """f'' is read as the name f__2."""
    found = re.fullmatch(r"(.+)__(\d)", name)
    return (found[1], int(found[2])) if found else (name, 0)


def called(tree: Tree) -> str | None:
    """The name of the function, if the tree is a call."""
    return tree.func.id if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) else None


def name_in(tree: Tree) -> str:
    if not isinstance(tree, ast.Name):
        raise DerivationError(f"expected a single name, not `{text_of(tree)}`")
    return tree.id


def head(tree: Tree) -> tuple[str, str, list[Tree]]:
    """The name, the form ("", "[]" or "()") and the arguments of `b`, `x[i, j]` or `f(u)`."""
    if isinstance(tree, ast.Subscript):
        return name_in(tree.value), "[]", items(tree.slice)
    if isinstance(tree, ast.Call):
        return name_in(tree.func), "()", list(tree.args)
    return name_in(tree), "", []


def assignment(tree: Tree) -> tuple[Tree, Tree]:
    """The two sides of `x = 0` inside `at`."""
    found, relations = sides(tree)
    if relations != ["="]:
        raise DerivationError(f"expected `name = value`, not `{text_of(tree)}`")
    return found[0], found[1]


def remainder(tree: Tree) -> tuple[Tree, tuple[str, int] | None]:
    """Split `... + O(h**2)` into the rest and ("h", 2)."""
    main: Tree = ast.Constant(0)
    last = tree
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add):
        main, last = tree.left, tree.right
    match last:
        case ast.Call(ast.Name("O"), [ast.Name(name)]):
            return main, (name, 1)
        case ast.Call(ast.Name("O"), [ast.BinOp(ast.Name(name), ast.Pow(), ast.Constant(int(n)))]):
            return main, (name, n)
    return tree, None


def operations(kind: type, nodes: Iterable[ast.AST]) -> list[ast.BinOp]:
    return [node for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, kind)]


def names_in(tree: Tree) -> set[str]:
    """The names that are written in a tree, bound or free."""
    return {primed(node.id)[0] for node in ast.walk(tree) if isinstance(node, ast.Name)}


def moved_by(node: ast.AST, kinds: tuple[str, ...] = MOVERS) -> set[str]:
    """The names that a call binds, varies or replaces, if it is of one of these kinds."""
    if not isinstance(node, ast.Call) or called(node) not in kinds:
        return set()
    targets = node.args[1:2] if called(node) == "limit" else node.args[1:]
    return {head(sides(items(target)[0])[0][0])[0] for target in targets}
