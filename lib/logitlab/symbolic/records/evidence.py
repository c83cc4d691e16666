"""Checks a whole record, and works out how far it can honestly be called proved."""

from collections.abc import Iterator
from itertools import product

from ..errors import DerivationError, Undecided
from ..language.chains import Record, declarations_of
from ..language.syntax import text_of
from ..prover.walk import Resolver, Walk
from .fingerprint import fingerprint
from .labels import LEVELS
from .reliance import fixed_sizes, named_theorems


def size_choices(record: Record) -> Iterator[dict[str, int]]:
    sizes = record.get("sizes", {})
    return (dict(zip(sizes, choice)) for choice in product(*sizes.values()))


def verified(record: Record, resolve: Resolver) -> Record:
    """The record with its evidence. Raises DerivationError unless every step stands."""
    levels, cited, smooth = {"proved"}, dict[str, Record](), dict[str, int]()
    for sizes in size_choices(record):
        where = f'"{record["name"]}"' + "".join(f" at {n} = {v}" for n, v in sizes.items())
        step = ""
        try:
            checker = Walk(record, sizes, resolve)
            for number, (link, verdict) in enumerate(checker.verdicts(), 1):
                if verdict.status not in LEVELS:
                    step = f", step {number}"
                    raise DerivationError(
                        f"{verdict.message}.\n      {text_of(link.left.tree)}\n"
                        f"  {link.relation:>3} {text_of(link.right.tree)}"
                    )
                levels.add(verdict.status)
        except (DerivationError, Undecided) as error:
            raise DerivationError(f"{where}{step}: {error}") from None
        cited |= checker.cited
        for name, count in checker.known.smoothness.items():
            smooth[name] = max(count, smooth.get(name, 0))
    inherited = [source["evidence"] for source in cited.values()]
    names = declarations_of(record).names
    evidence = {
        "level": max([*levels, *(e["level"] for e in inherited)], key=LEVELS.index),
        "theorems": named_theorems(record, cited.values()),
        "sizes": fixed_sizes(record, cited.values()),
        "smooth": {name: smooth[name] for name in names if name in smooth},
    }
    cites = {n: {"title": s["title"], "fingerprint": fingerprint(s)} for n, s in cited.items()}
    return compact({**record, "evidence": compact(evidence), "cites": cites})


def compact(data: Record) -> Record:
    return {key: value for key, value in data.items() if value}
