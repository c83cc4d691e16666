"""What a result's evidence lets it be called."""

from ..language.chains import Record

LEVELS = ("proved", "checked numerically", "argued")
KINDS = ("proved", "proved, given a named theorem", "proved at fixed sizes", *LEVELS[1:])


def label_of(record: Record) -> str:
    evidence = record["evidence"]
    label = evidence["level"]
    if label == "argued":
        return label
    if sizes := evidence.get("sizes"):
        label += " for " + " and ".join(sizes)
    if theorems := evidence.get("theorems"):
        label += ", given " + " and ".join(filter(None, [", ".join(theorems[:-1]), theorems[-1]]))
    return label


def kind_of(record: Record) -> str:
    """Which of the five labels a result has."""
    evidence = record["evidence"]
    if evidence["level"] != "proved":
        return evidence["level"]
    return KINDS[2 if evidence.get("sizes") else 1 if evidence.get("theorems") else 0]
