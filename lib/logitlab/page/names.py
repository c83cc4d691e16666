"""What a piece of code does with the names around it, as far as its text shows."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

# Methods that change their object even where their result is used.
CHANGES_OBJECT = {"fit", "pop", "popitem", "popleft", "setdefault"}
# The few functions that change the module that they belong to.
CHANGES_MODULE = {"set_printoptions", "seterr"}
# Functions of Python and NumPy that change their first argument.
CHANGES_ARGUMENT = {
    *("next", "setattr", "delattr", "heapify", "heappop", "heappush", "insort", "shuffle"),
    *("at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"),
}
# These make a generator of one's own. All else in a module `random` draws from a shared one.
GENERATORS = {"Generator", "Random", "RandomState", "default_rng"}
# No variable can have this name. It stands for the shared generators, which every draw changes.
CHANCE = "the state of chance"
# Functions whose result holds the very objects that they were given.
PASSES_ON = {"asarray", "enumerate", "reversed", "zip"}
VIEWS = {"items", "ravel", "reshape", "values", "view"}

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Names(ast.NodeVisitor):
    """Visits code in the order in which it would run."""

    reads: set[str] = field(default_factory=set)  # before the code itself has bound them
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # in place, or bound on some paths only
    told: set[str] = field(default_factory=set)  # changed by a method, unless it is a module
    handed_on: set[str] = field(default_factory=set)  # read, other than to be called
    imports: set[str] = field(default_factory=set)  # modules, by their full names
    shares: list[set[str]] = field(default_factory=list)  # names for one object, or parts of it
    calls: list[tuple[str, set[str]]] = field(default_factory=list)  # a function, its arguments
    bodies: list["Names"] = field(default_factory=list)  # of functions, which run when called
    changes_arguments: bool = False  # of a function's body

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def read(self, names: set[str]) -> None:
        self.reads |= names - self.binds

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.read({node.id})
        if isinstance(node.ctx, ast.Load):
            self.handed_on.add(node.id)
        else:
            self.binds.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            self.changes |= owners(node)
        elif _is_shared_draw(node):
            self.reads.add(CHANCE)
            self.changes.add(CHANCE)

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit_all([node.value, *node.targets])
        for target in node.targets:
            self._share(target, node.value)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.read(owners(node.target))
        self.changes |= owners(node.target)
        self.visit_all([node.value, node.target])

    def visit_NamedExpr(self, node: ast.NamedExpr | ast.AnnAssign) -> None:
        self.visit_all([node.value, node.target, getattr(node, "annotation", None)])

    visit_AnnAssign = visit_NamedExpr

    def visit_For(self, node: ast.For) -> None:
        self.visit_all([node.iter, node.target, *node.body, *node.orelse])
        self._share(node.target, node.iter)

    def _share(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts):
                self._share(*pair)
        elif owners(value):
            self.shares.append(owners(target) | owners(value))

    def visit_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self._either(node.body, node.orelse)

    visit_While = visit_If

    def visit_Try(self, node: ast.Try) -> None:
        self._either([*node.body, *node.orelse], *([handler] for handler in node.handlers))
        self.visit_all(node.finalbody)

    def visit_Match(self, node: ast.Match) -> None:
        self.visit(node.subject)
        self._either([], *([case] for case in node.cases))

    def _either(self, *paths: Iterable[ast.AST]) -> None:
        before, after = self.binds, []
        for path in paths:
            self.binds = set(before)
            self.visit_all(path)
            after.append(self.binds)
        self.binds = set.intersection(*after)
        self.changes |= set.union(*after) - self.binds

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self.binds.add(alias.asname or alias.name.partition(".")[0])
            self.imports.add(alias.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            self.binds.add(alias.asname or alias.name)
            self.imports.add(f"{node.module}.{alias.name}")

    def visit_Expr(self, node: ast.Expr) -> None:
        self.visit(node.value)
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self.told |= owners(node.value.func)

    def visit_Call(self, node: ast.Call) -> None:
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        if isinstance(node.func, ast.Name):
            self.read({node.func.id})
            self.calls.append((node.func.id, set().union(*map(owners, arguments))))
        else:
            self.visit(node.func)
        self.visit_all(arguments)
        if called(node) in CHANGES_OBJECT and isinstance(node.func, ast.Attribute):
            self.told |= owners(node.func)
        if called(node) in CHANGES_MODULE and isinstance(node.func, ast.Attribute):
            self.changes |= owners(node.func)
        if called(node) in CHANGES_ARGUMENT and node.args:
            self.changes |= owners(node.args[0])
        self.changes.update(*(owners(word.value) for word in node.keywords if word.arg == "out"))

    def visit_ListComp(self, node: Comprehension) -> None:
        outside = set(self.binds)
        for loop in node.generators:
            self.visit_all([loop.iter, loop.target, *loop.ifs])
        self.visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.binds = outside

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_FunctionDef(self, node: Function) -> None:
        self.visit_all([node.args, *getattr(node, "decorator_list", [])])
        self.bodies.append(_body(node))
        if not isinstance(node, ast.Lambda):
            self.binds.add(node.name)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        outside = set(self.binds)
        self.generic_visit(node)
        self.binds = outside | {node.name}


def called(call: ast.Call) -> str:
    """The last word of what is called: `normal` in `rng.normal(size=3)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _is_shared_draw(node: ast.Attribute | ast.Subscript) -> bool:
    """True of `np.random.seed` and `np.random.rand`, and not of `np.random.default_rng`."""
    is_of_random = getattr(node.value, "attr", "") == "random"
    return is_of_random and isinstance(node, ast.Attribute) and node.attr not in GENERATORS


def owners(node: ast.AST) -> set[str]:
    """The names whose objects this expression is, or is a part of: `W` for `W[0].T`."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        return owners(node.value)
    if isinstance(node, ast.Tuple | ast.List):
        return set().union(*map(owners, node.elts))
    if isinstance(node, ast.Call) and called(node) in PASSES_ON:
        return set().union(*map(owners, node.args))
    if isinstance(node, ast.Call) and called(node) in VIEWS:
        return owners(node.func)
    return set()


def with_sharers(names: set[str], shares: list[set[str]]) -> set[str]:
    """The names, and every name that shares an object with one of them."""
    found = names.union(*(group for group in shares if group & names))
    return found if found == names else with_sharers(found, shares)


def _body(function: Function) -> Names:
    """What calling the function does to names outside it."""
    body = Names()
    body.visit_all([function.body] if isinstance(function, ast.Lambda) else function.body)
    for inner in body.bodies:
        body.reads |= inner.reads
        body.changes |= inner.changes
        body.imports |= inner.imports
    inside = list(ast.walk(function))
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    declared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
    local = (body.binds | parameters) - declared
    changed = with_sharers(body.changes | body.told, body.shares)
    body.changes_arguments = bool(changed & parameters)
    body.reads -= local
    body.changes = (changed & body.reads) | declared
    return body
