"""What a result's evidence lets it be called."""

from ..language.chains import Record
from .presentation import listed

# What a phrase of a label can mean. The book's page of results defines each, under this key.
MEANINGS = {
    "proved": "proved",
    "sizes": "proved for fixed sizes",
    "theorems": "proved, given a named theorem",
    "checked-numerically": "checked numerically",
    "argued": "argued",
}


def phrases_of(record: Record) -> dict[str, str]:
    """The label in pieces, each under the key of its meaning."""
    evidence = record["evidence"]
    level = evidence["level"]
    phrases = {level.replace(" ", "-"): level}
    if level == "argued":
        return phrases
    if sizes := evidence.get("sizes"):
        phrases["sizes"] = " for " + " and ".join(sizes)
    if theorems := evidence.get("theorems"):
        phrases["theorems"] = ", given " + listed(theorems)
    return phrases


def label_of(record: Record) -> str:
    return "".join(phrases_of(record).values())


def meanings_of(record: Record) -> list[str]:
    """The keys under which a result is counted. Only an unqualified proof counts as "proved"."""
    level, *qualifications = phrases_of(record)
    return qualifications if level == "proved" and qualifications else [level]


def caveat_of(record: Record) -> str:
    """A sentence on the steps that only the prover has checked, if there are any."""
    untried = record["evidence"].get("untried")
    if not untried:
        return ""
    steps = "one step" if untried == 1 else f"{untried} steps"
    return f"The second checker found no numbers at which to try {steps}."
