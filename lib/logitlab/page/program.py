"""A chapter's code as a list of statements, each knowing which earlier ones it needs.

The unit is the statement, not the cell: a folded cell often works out some numbers and then draws
them, and the page can do the first but not the second.
"""

import ast
import copy
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .names import CHANCE, GENERATORS, Names, called, with_sharers

IN_THE_PAGE = {"logitlab", "mpmath", "numpy", "sympy", *sys.stdlib_module_names}
# The parts of our package that need more than the page has, and what each needs.
NEEDS_MORE = {
    "logitlab.drawings": "matplotlib",
    "logitlab.figures": "matplotlib",
    "logitlab.notebooks": "IPython",
}
SPELLINGS = {"scipy": "SciPy", "sklearn": "scikit-learn"}
# What these make is changed by every use of it.
USED_UP = {*GENERATORS, "iter", "map", "filter", "Adam", "Momentum"}


@dataclass(eq=False)
class Statement:
    cell: int
    node: ast.stmt | SyntaxError
    writes: set[str]  # the names that it binds or changes
    needs: list["Statement"]  # directly
    lacks: set[str]  # the packages, absent from the page, that it or anything it needs imports
    key: str  # equal for two statements that compute the same thing
    bodies: list[Names] = field(default_factory=list)  # of the functions that its values hold


def lacking(module: str) -> str:
    """The package that the page would need in order to import this, or "" if it has it."""
    package = module.partition(".")[0]
    if package not in IN_THE_PAGE:
        return SPELLINGS.get(package, package)
    return NEEDS_MORE.get(".".join(module.split(".")[:2]), "")


def file_name(cell: int) -> str:
    return f"<cell {cell}>"


class Program:
    """Takes a notebook's cells in order."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.sources: dict[int, str] = {}
        self._last: dict[str, Statement] = {}  # to write each name
        self._imported: set[str] = set()
        self._used_up: set[str] = set()
        self._drawing: set[str] = set()  # names for a module `random`, or for its functions
        self._shares: list[set[str]] = []

    def add(self, cell: int, source: str) -> list[Statement]:
        """Add a cell and return its statements."""
        nodes = ast.parse(source, file_name(cell)).body
        self.sources[cell] = source
        return [self.add_statement(cell, node) for node in one_import_each(nodes)]

    def add_broken(self, cell: int, error: SyntaxError, original: str) -> None:
        """Add a cell that the reader has left unreadable: it fails whoever needs what it made."""
        names = Names()
        names.visit(ast.parse(original))
        writes = names.binds | names.changes
        self._enter(Statement(cell, error, writes, [], set(), key=repr(error)))

    def add_statement(self, cell: int, node: ast.stmt) -> Statement:
        names = Names()
        names.visit(node)
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        run = self._bodies_run(names, [] if is_definition else names.bodies)
        reads = names.reads.union(*(body.reads for body in run))
        changes = self._changes(names, run) | (reads & self._used_up)
        if reads & self._drawing:
            changes.add(CHANCE)
        # "*" stands for whatever the latest `from ... import *` has brought.
        wanted = sorted(reads | (changes - names.binds) | {"*"})
        needs = [self._last[name] for name in wanted if name in self._last]
        imports = names.imports.union(*(body.imports for body in run))
        lacks = set(filter(None, map(lacking, imports))).union(*(need.lacks for need in needs))
        key = hashlib.sha256(repr([ast.dump(node), [n.key for n in needs]]).encode()).hexdigest()
        held = [body for name in names.handed_on & names.reads for body in self._bodies_of(name)]
        statement = Statement(
            cell, node, names.binds | changes, needs, lacks, key, [*names.bodies, *held]
        )
        self._note_kinds(node, names)
        return self._enter(statement)

    def before(self, statements: Iterable[Statement]) -> list[Statement]:
        """All else that these statements need, in the notebook's order."""
        own = set(statements)
        needed = set(own)
        for statement in reversed(self.statements):
            if statement in needed:
                needed.update(statement.needs)
        return [statement for statement in self.statements if statement in needed - own]

    def _enter(self, statement: Statement) -> Statement:
        self.statements.append(statement)
        self._last |= dict.fromkeys(statement.writes, statement)
        return statement

    def _bodies_of(self, name: str) -> list[Names]:
        return self._last[name].bodies if name in self._last else []

    def _bodies_run(self, names: Names, own: list[Names]) -> list[Names]:
        """The functions that a statement may call. They see the names as they stand by then."""
        run, seen = list(own), set[str]()
        waiting = list(names.reads.union(*(body.reads for body in own)))
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for body in self._bodies_of(name):
                    run.append(body)
                    waiting += body.reads
        return run

    def _changes(self, names: Names, run: list[Names]) -> set[str]:
        changed = names.told.union(*(body.changes for body in run)) - self._imported
        for function, arguments in names.calls:
            if any(body.changes_arguments for body in self._bodies_of(function)):
                changed |= arguments
        earlier = [group - (names.binds - names.reads) for group in self._shares]
        return with_sharers(changed | names.changes, earlier + names.shares)

    def _note_kinds(self, node: ast.stmt, names: Names) -> None:
        """Remember which names are now modules, generators, or other names for one object."""
        fresh = names.binds - names.changes
        self._imported -= fresh
        self._used_up -= fresh
        self._drawing -= fresh
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._imported |= fresh
            if any(map(_is_of_chance, names.imports)):
                self._drawing |= fresh
        if isinstance(node, ast.Assign) and _is_used_up(node.value):
            self._used_up |= fresh
        groups = [group - fresh for group in self._shares] + names.shares
        self._shares = [group - self._imported for group in groups if len(group) > 1]


def _is_of_chance(imported: str) -> bool:
    parts = imported.split(".")
    return "random" in parts and parts[-1] not in GENERATORS


def _is_used_up(value: ast.expr) -> bool:
    if isinstance(value, ast.Tuple | ast.List):
        return any(map(_is_used_up, value.elts))
    if isinstance(value, ast.Call):
        return called(value) in USED_UP
    return isinstance(value, ast.GeneratorExp)


def one_import_each(nodes: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """So that needing one name of an import does not load the others."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single
        else:
            yield node
