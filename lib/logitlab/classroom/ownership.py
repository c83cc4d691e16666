"""Whose file is this? The platform says who uploaded it; the stamps say whose copy it is.

Without a platform, the path is searched for a student's id or name.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from logitlab.classroom import names, submissions
from logitlab.classroom.platforms import Export, Sender, canvas, sender_of
from logitlab.classroom.records import Copy, Record
from logitlab.classroom.roster import Student
from logitlab.classroom.stamps import FORMAT
from logitlab.classroom.submissions import Submission


@dataclass
class Pile:
    """One row of the marks: a student and their files, or a file that is nobody's."""

    student: Student
    copy: Copy | None
    usable: list[Submission] = field(default_factory=list)
    unread: list[Submission] = field(default_factory=list)  # they may hold work, for a person
    senders: dict[str, Sender] = field(default_factory=dict)  # of each path from a platform
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # they name others: for the lecturer only
    borrowed: bool = False  # they handed in somebody else's copy
    stray: str = ""  # the path, if the file is nobody's

    def add(self, submission: Submission, problem: str) -> None:
        if not problem:
            self.usable.append(submission)
        elif submission.stamp or problem == submissions.EMPTY:
            self.notes.append(f"{submission.path}: {problem}")
        else:
            self.unread.append(replace(submission, problem=problem))


def sort_into_piles(
    handed_in: list[Submission], record: Record, export: Export | None = None
) -> list[Pile]:
    """Every student gets a pile, and every file is in one or is named in one's notes."""
    senders = _senders(handed_in, record, export)
    if record.for_everybody:
        return _piles_without_a_roster(handed_in, senders, record)
    sorter = _Sorter(record)
    uploaders = sorter.identify(handed_in, senders, export)
    strays = []
    for submission in handed_in:
        sender = senders.get(submission.path)
        id = uploaders.get(sender.number) if sender else sorter.named_by(submission, handed_in)
        if id is None:
            strays.append(sorter.stray(submission, sender))
        else:
            sorter.give(id, submission, sender)
    return [*sorter.piles.values(), *strays]


def _senders(
    handed_in: list[Submission], record: Record, export: Export | None
) -> dict[str, Sender]:
    """The sender of each file that has one.

    Canvas's names are only words and numbers, as is `quiz_2026_10_final.ipynb`, so they count
    only where the class list or the download as a whole bears them out.
    """
    senders = {s.path: sender for s in handed_in if (sender := sender_of(s.path))}
    alleged = {sender for sender in senders.values() if sender.platform == canvas.NAME}
    people = {(sender.number, sender.name) for sender in alleged}
    students = [copy.student for copy in record.copies]
    known = names.Names(students, record.worksheet)
    ids = {student.id for student in students if len(student.id) >= names.SHORTEST_LEADING_NUMBER}
    seats = export.seats.values() if export and export.platform == canvas.NAME else ()
    listed = {seat.number for seat in seats}
    consistent = len(people) == len({number for number, _ in people})
    vouched = any(n in ids or n.startswith("anon") or known.called(name) for n, name in people)
    if any(number in listed for number, _ in people) or (
        consistent and (vouched or len({name for _, name in people}) > 1)
    ):
        return senders
    return {path: sender for path, sender in senders.items() if sender not in alleged}


class _Sorter:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.piles = {copy.student.id: Pile(copy.student, copy) for copy in record.copies}
        self.owners = {copy.code: copy.student.id for copy in record.copies}
        self.names = names.Names([copy.student for copy in record.copies], record.worksheet)

    def owner(self, submission: Submission) -> str | None:
        return self.owners.get(submission.stamp.copy) if submission.stamp else None

    def identify(
        self, handed_in: list[Submission], senders: dict[str, Sender], export: Export | None
    ) -> dict[str, str]:
        """The student behind each of the platform's numbers, where that is certain."""
        people = {sender.number: sender for sender in senders.values()}
        platforms = {sender.platform for sender in people.values()}
        seats = export.seats if export and export.platform in platforms else {}
        if listed := {seat.number: id for id, seat in seats.items() if seat.number in people}:
            found, free = listed, set(self.piles) - set(seats)
        else:  # there is no export, or it is of another Moodle assignment, with other numbers
            found, free = {}, set(self.piles)
        copies = defaultdict(set)
        for submission in handed_in:
            if submission.path in senders and (owner := self.owner(submission)):
                copies[senders[submission.path].number].add(owner)
        called = {n: self._called(sender) & free for n, sender in people.items() if n not in found}
        stamped = {
            number: {id for id in copies[number] if self._could_be(id, people[number])} & free
            for number in called
            if not called[number]
        }
        # The surest first: name and copy agree; then the name alone; then the copy alone.
        _settle(found, {number: ids & copies[number] for number, ids in called.items()})
        _settle(found, called)
        _settle(found, stamped)
        for number, ids in (called | stamped).items():
            by_stamp = number in stamped or len(ids) > 1
            self._remark_on(people[number], ids, found.get(number), by_stamp)
        return found

    def _called(self, sender: Sender) -> set[str]:
        ids = self.names.called(sender.name)
        # A roster made from Canvas's export has Canvas's numbers for its ids.
        has_number = sender.platform == canvas.NAME and sender.number in self.piles
        return {sender.number} if has_number and (sender.number in ids or not ids) else ids

    def _could_be(self, id: str, sender: Sender) -> bool:
        return names.could_be(self.piles[id].student, sender.name)

    def _remark_on(self, sender: Sender, ids: set[str], id: str | None, by_stamp: bool) -> None:
        if id is None:
            for candidate in ids:
                self.piles[candidate].concerns.append(
                    f"may be {_who(sender)}, whose files are unmatched; add --students"
                )
        elif by_stamp:
            remark = f"taken to be {_who(sender)} by the stamp; --students would make it certain"
            self.piles[id].concerns.append(remark)

    def named_by(self, submission: Submission, handed_in: list[Submission]) -> str | None:
        """The student in the path; else the copy's owner; else the owner of the rest of its zip."""
        if id := self.names.in_path(submission.path, self.owner(submission)):
            return id
        if not (archive := re.match(r".*?\.zip/", submission.path, re.IGNORECASE)):
            return None
        ids = {self.owner(s) for s in handed_in if s.path.startswith(archive[0])} - {None}
        return ids.pop() if len(ids) == 1 else None

    def give(self, id: str, submission: Submission, sender: Sender | None) -> None:
        pile, owner = self.piles[id], self.owner(submission)
        problem = _problem(submission, self.record)
        if sender:
            pile.senders[submission.path] = sender
        if not problem and owner not in (None, id):
            pile.borrowed = True
            pile.concerns.append(f"{submission.path}: another student's copy ({owner})")
            self.piles[str(owner)].concerns.append(f"this student's copy was handed in by {id}")
            return
        pile.add(submission, problem)
        if others := {self.owners.get(stamp.copy, id) for stamp in submission.stamps} - {id}:
            whose = ", ".join(sorted(others))
            pile.concerns.append(f"has cells from another student's copy ({whose})")

    def stray(self, submission: Submission, sender: Sender | None) -> Pile:
        cause = (
            _problem(submission, self.record) or "neither its name nor its cells say whose it is"
        )
        if sender:
            cause = f"{_who(sender)} is not certainly anybody on the roster"
            if owner := self.owner(submission):
                self.piles[owner].concerns.append(f"this student's copy is in {submission.path}")
        note = f"unmatched file {submission.path}: {cause}"
        return Pile(Student(""), None, notes=[note], stray=submission.path)


def _who(sender: Sender) -> str:
    return f"{sender.name or 'participant'} ({sender.platform}'s {sender.number})"


def _settle(found: dict[str, str], candidates: dict[str, set[str]]) -> None:
    """Match each sender who can be only one student, unless a rival can be only that one too."""
    while True:
        taken = set(found.values())
        left = {n: ids - taken for n, ids in candidates.items() if n not in found}
        only = {number: min(ids) for number, ids in left.items() if len(ids) == 1}
        claims = Counter(only.values())
        certain = {number: id for number, id in only.items() if claims[id] == 1}
        if not certain:
            return
        found |= certain


def _piles_without_a_roster(
    handed_in: list[Submission], senders: dict[str, Sender], record: Record
) -> list[Pile]:
    """Each sender is a student, and so is each file with no sender. A path stands for their id."""
    piles: dict[str, Pile] = {}
    for submission in handed_in:
        path, sender = submission.path, senders.get(submission.path)
        problem = _problem(submission, record)
        if problem and not sender:
            piles[path] = Pile(Student(path), None, notes=[problem], stray=path)
            continue
        new = Pile(Student(path, sender.name if sender else ""), record.copies[0])
        pile = piles.setdefault(sender.number if sender else path, new)
        pile.senders |= {path: sender} if sender else {}
        pile.add(submission, problem)
    return list(piles.values())


def _problem(submission: Submission, record: Record) -> str:
    stamp = submission.stamp
    if submission.problem:
        return submission.problem
    if stamp is None:
        answers = any(
            re.search(r"\banswer_\d+[a-z]?\s*=", cell.source) for cell in submission.cells
        )
        return "" if answers else "a notebook, but not a worksheet"
    if stamp.format != FORMAT:
        return f"handout format {stamp.format}, but this logitlab marks format {FORMAT}"
    if stamp.worksheet != record.worksheet:
        return f"wrong worksheet ({stamp.worksheet})"
    if all(copy.code != stamp.copy for copy in record.copies):
        return "from another handout of this worksheet (another class, version or secret)"
    return ""
