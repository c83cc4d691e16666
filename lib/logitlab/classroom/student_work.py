"""Lifting a student's own cells out of their notebook and into a fresh copy of their handout."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from logitlab.classroom import files
from logitlab.classroom.execution.notebook_run import CodeCell
from logitlab.classroom.pictures import without_addresses
from logitlab.classroom.stamps import PATTERN, Stamp, stamps_in
from logitlab.classroom.submissions import Attachment, Cell, Submission

# The handout's own `preview` draws formulas, which nobody would see here.
QUIET_PREVIEW = "def preview(*args, **options): pass"
# The italic line that says what form an answer takes. A later logitlab may word it otherwise.
_INSTRUCTION = re.compile(r"\*(Give|Pick|Write|Marks:) .*\*")
_PROSE = {"title", "problem", "question", "proof", "end"}


@dataclass
class Work:
    """What the student put under one question."""

    code: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    images: list[tuple[str, str]] = field(default_factory=list)
    cell_found: bool = False
    attachments: list[Attachment] = field(default_factory=list)  # handed in beside the notebook

    def __bool__(self) -> bool:
        return bool(self.code or self.prose or self.images)

    @property
    def fingerprint(self) -> str:
        words = [" ".join(texts).split() for texts in (self.code, self.prose)]
        return files.digest(words, self.images, *(a.name for a in self.attachments), length=8)


@dataclass(frozen=True)
class Lifted:
    cells: list[CodeCell]  # empty if the student wrote no code
    work: dict[str, Work]  # by label; "" is what stands under no question
    notes: list[str]


def lift(submission: Submission, handout: tuple[Cell, ...]) -> Lifted:
    """Every code cell that the student wrote or changed runs, in their order.

    The handout's data is set first, and set again wherever the student has that cell, so an
    edit to it is undone while a line added to it still counts.
    """
    originals = {_place(stamps_in(cell.source)[0]): cell for cell in handout}
    ids = {cell.id: [place] for place, cell in originals.items()}
    work = {label: Work() for _, label in originals}
    fresh = {place: cell.source for place, cell in originals.items() if place[0] == "data"}
    setup = [originals["setup", ""].source, QUIET_PREVIEW, *fresh.values()]
    steps, notes, label = [CodeCell("\n".join(setup))], [], ""
    attempts = Counter[str]()
    for cell in submission.cells:
        places = [_place(stamp) for stamp in stamps_in(cell.source)]
        if any(part == "solution" for part, _ in places):
            notes.append("holds cells of the solutions copy")
            continue
        places = [place for place in places or ids.get(cell.id, []) if place in originals]
        label = places[-1][1] if places else label
        parts = {part for part, _ in places}
        if parts in ({"preview"}, {"task"}):  # all of their text is logitlab's own
            continue
        for part, its_label in places:
            work[its_label].cell_found |= part in ("answer", "proof")
        given = "\n".join(originals[place].source for place in places)
        # A slip of the keyboard changes a cell's type, but not what it is for.
        if "answer" in parts or (cell.kind == "code" and not parts & _PROSE):
            if _lines(cell.source) and _lines(cell.source) != _lines(given):
                steps.append(CodeCell(_without_stamps(cell.source), label, "answer" in parts))
                work[label].code.append(steps[-1].code)
                attempts[label] += "answer" in parts
                notes += [
                    f"q{label}: edited data restored" for p in places if _lost(p, fresh, cell)
                ]
            steps += [CodeCell(fresh[place], label) for place in places if place in fresh]
        else:
            if added := _added(cell.source, given, "question" in parts):
                work[label].prose.append(added)
            work[label].images += cell.images
    for label, count in attempts.items():
        if count > 1 and len(set(work[label].code)) > 1:
            notes.append(f"q{label}: {count} answer cells, the last counts")
    if not submission.stamps:
        notes.append("no stamp says which worksheet or copy this is")
    _gather_lost_proofs(work, [label for part, label in originals if part == "proof"])
    if not any(work.values()):
        notes.append("nothing is answered; was it saved?")
    wrote_code = any(w.code for w in work.values())
    return Lifted(steps if wrote_code else [], work, list(dict.fromkeys(notes)))


def _gather_lost_proofs(work: dict[str, Work], proofs: list[str]) -> None:
    """A proof that is not in its place may be anywhere, so a person sees all the prose."""
    elsewhere = [w for label, w in work.items() if label not in proofs]
    for label in proofs:
        if not (work[label].prose or work[label].images):
            work[label] = replace(
                work[label],
                prose=[text for w in elsewhere for text in w.prose],
                images=[image for w in elsewhere for image in w.images],
            )


def _place(stamp: Stamp) -> tuple[str, str]:
    return stamp.part, stamp.label


def _without_stamps(source: str) -> str:
    comment = rf"(<!--|#)[^\n#]{{0,60}}?{PATTERN.pattern}( -->)?"
    return re.sub(comment, "", source).strip("\n")


def _lines(source: str) -> list[str]:
    return [line.rstrip() for line in _without_stamps(source).splitlines() if line.strip()]


def _added(source: str, given: str, in_question: bool) -> str:
    known = set(_lines(without_addresses(given)))

    def is_own(line: str) -> bool:
        is_instruction = in_question and _INSTRUCTION.fullmatch(line.rstrip())
        return not (is_instruction or (known and without_addresses(line).rstrip() in known))

    return "\n".join(filter(is_own, _without_stamps(source).splitlines())).strip()


def _lost(place: tuple[str, str], fresh: dict[tuple[str, str], str], cell: Cell) -> bool:
    return place in fresh and not set(_lines(fresh[place])) <= set(_lines(cell.source))
