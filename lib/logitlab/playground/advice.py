"""What `read_csv` says, in the page's terms. Each option that it suggests becomes a button."""

import re
from ast import literal_eval
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

#: The library quotes whatever comes from the file, and nothing in quotes is taken for advice.
QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
VALUE = rf"{QUOTED}|\[(?:{QUOTED}|\d+)\]|\d+|False"
OPTION = re.compile(rf"{QUOTED}|(\w+)=({VALUE})?(?:, thousands=({QUOTED}))?")
CLAUSE = re.compile(rf"(?:{QUOTED}|[^.;]|[.;](?! ))+[.;]?")

REWORDED = {
    "named in numbers= or categories=": "read as numbers or as labels",
    "name it in numbers= or categories=": "read it as numbers or as labels",
    "name it in numbers=": "read it as numbers",
    "give sep=": "choose what stands between cells",
    "decimal= and thousands= must": "The decimal mark and the thousands mark must",
    "read with decimal=": "read with the decimal mark ",
    "is the reference label": "is what they are compared with",
}
USES = {"numbers": "Read {} as numbers", "categories": "Read {} as labels", "drop": "Leave {} out"}
BUTTONS = {
    ("case", "merge"): "Treat them as one label",
    ("case", "keep"): "Keep them apart",
    ("missing", "drop"): "Leave out those rows",
    ("missing", "fill"): "Fill the gaps",
    ("keep_default_na", "False"): "Take NA as a label",
    ("encoding", "cp1252"): "Read it as Western Windows text",
    ("encoding", "utf-16"): "Read it as UTF-16",
    ("skipfooter", "0"): "Keep that row",
}


@dataclass(frozen=True)
class Cure:
    """A button that sets some of the form's controls, or how some columns are read."""

    label: str
    controls: dict[str, str] = field(default_factory=dict)
    uses: list[list[str]] = field(default_factory=list)


def reworded(text: str) -> str:
    phrases = "|".join([QUOTED, *map(re.escape, REWORDED)])
    return re.sub(phrases, lambda found: REWORDED.get(found[0], found[0]), text)


def cause(refusal: str) -> str:
    """A refusal, up to where it begins to speak of Python's options."""
    kept = ""
    for clause in CLAUSE.findall(reworded(refusal)):
        if any(found[1] for found in OPTION.finditer(clause)):
            break
        kept += clause
    return kept.rstrip(".;") + "."


def cures(refusal: str, target: str, chosen: Mapping[str, Any]) -> list[Cure]:
    """A button for each option that a refusal suggests. ``chosen`` is what the form holds."""
    offered = []
    for option, written, thousands in OPTION.findall(refusal):
        if not written:
            continue
        value = literal_eval(written)
        text = str(value[0] if isinstance(value, list) else value)
        if option in USES:
            if (option, text) != ("drop", target):
                offered.append(Cure(USES[option].format(text), uses=[[text, option]]))
        elif option == "decimal":
            gap = literal_eval(thousands) if thousands else ""
            controls = {option: text, "thousands": gap}
            offered.append(Cure(f"Numbers are like 1{gap}234{text}5", controls))
        elif option == "na_values":
            marks = ";".join(filter(None, [chosen.get(option), text]))
            offered.append(Cure(f"Take {text} as a gap", {option: marks}))
        elif option == "skiprows":
            row = str(int(text) + 1)
            offered.append(Cure(f"Leave out row {row}", {"stray_row": row}))
        else:
            offered.append(Cure(BUTTONS.get((option, text), "End above that row"), {option: text}))
    return offered
