"""Where a name that a theorem chooses, such as the ξ of the mean value theorem, may be used."""

import ast

from ..errors import DerivationError
from ..language.chains import Record, chains_of, chosen_names, shown_trees, theorems_of
from ..language.declarations import Declarations
from ..language.syntax import (
    DERIVATIVES,
    Tree,
    assignment,
    called,
    head,
    moved_by,
    names_in,
    parse,
    remainder,
)


def refuse_unchosen(record: Record, names: Declarations) -> None:
    """What a theorem gives exists from its chain on, or in that alone if it has a `when`."""
    waiting = set(chosen_names(record))
    for chain in chains_of(record):
        own = {"lines": [link.line for link in chain.steps]}
        left = waiting.difference(chosen_names(own))
        used = [chain.start, *(link.tree for link in chain.steps), *_instances(own)]
        if early := left & names.free(ast.Tuple(used)):
            raise DerivationError(
                f"{min(early)} is used where no theorem has given it; use another name there"
            )
        waiting = waiting if chain.when else left


def refuse_holding_still(
    record: Record, names: Declarations, chosen: str, instance: list[Tree]
) -> None:
    """The ξ in f(x) = f(0) + x f′(ξ) depends on x, so x may not move while ξ stays still.

    It may if the theorem itself differentiates so, as Lagrange's does with its multiplier.
    """
    shown = shown_trees(record)
    defined = {name: body for name in names.mentioned(shown) if (body := names[name].body)}
    formulas = [(parse(names[name].key), body) for name, body in defined.items()]
    changes = (c.args[1:] for c in names.moves(shown) if called(c) == "at")
    formulas += [assignment(change) for several in changes for change in several]
    for chain in chains_of(record):  # O(h) moves h through the whole of its chain
        whole = ast.Tuple([chain.start, *(link.tree for link in chain.steps)])
        formulas += [(parse(f"O({o[0]})"), whole) for x in whole.elts if (o := remainder(x)[1])]

    def moved(trees: list[Tree], *formulas: tuple[Tree, Tree]) -> set[str]:
        moves = [(moved_by(call), call.args[0]) for call in names.moves(trees)]
        moves += [(names_in(ast.Tuple(head(key)[2])), body) for key, body in formulas]
        return set().union(*(xs for xs, body in moves if chosen in names.free(body) - xs))

    slopes = [c for c in names.moves(instance) if called(c) in (*DERIVATIVES, "variation")]
    held = moved(shown, *formulas) - moved([*slopes])
    held = held.union(*(names.free(defined[x]) - names.dimensions for x in held & defined.keys()))
    if name := min(held & _depended_on(record, names), default=""):
        raise DerivationError(
            f"the {chosen} that the theorem gives may depend on {name}, so it cannot be "
            f"held still as {name} moves. Bound it first, or use another letter"
        )


def _depended_on(record: Record, names: Declarations) -> set[str]:
    """Every name of which anything is supposed, but for a letter that it is supposed of always."""
    cases = [parse(text) for chain in chains_of(record) for text in chain.when]
    given = names.free(ast.Tuple(list(map(parse, record.get("given", [])))))
    letters = {name for name, entry in names.names.items() if entry.is_letter}
    general = letters.difference(record.get("fixed", []))
    return names.free(ast.Tuple([*_instances(record), *cases])) | (given - general)


def _instances(record: Record) -> list[Tree]:
    return [parse(text) for theorem in theorems_of(record) for text in theorem["statements"]]
