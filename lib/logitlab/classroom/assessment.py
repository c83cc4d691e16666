"""From one student's files to their row of marks.

One notebook is run. Whatever else they handed in goes to a person, and no mark that it could
raise is final until then.
"""

from dataclasses import dataclass, replace

from logitlab.classroom import judging
from logitlab.classroom.derivations import Checker
from logitlab.classroom.execution.notebook_run import Answers
from logitlab.classroom.ownership import Pile
from logitlab.classroom.results import Result, Row
from logitlab.classroom.student_work import Lifted, Work, lift
from logitlab.classroom.submissions import Cell, Submission
from logitlab.classroom.worksheet import Part

SAME_MOMENT = 120  # seconds; files as close as this were dated by a download, not by a student
MAX_TROUBLES = 5
BORROWED = "a notebook was handed in that was made for somebody else"


@dataclass(frozen=True)
class Chosen:
    """The notebook that is marked, and the work in the student's others."""

    path: str
    lifted: Lifted
    passed_over: list[Lifted]
    rivals: list[Lifted]  # those of them that nothing shows to be earlier


def choose(pile: Pile, handout: tuple[Cell, ...]) -> Chosen:
    """Of notebooks with work in them: the platform's later upload, else the one with more work."""
    newest = max(submission.modified for submission in pile.usable)

    def upload(submission: Submission) -> int:
        sender = pile.senders.get(submission.path)
        return sender.upload if sender else 0

    def age(submission: Submission) -> float:
        return max(0, newest - submission.modified - SAME_MOMENT)

    def rank(pair: tuple[Submission, Lifted]) -> tuple[float, ...]:
        submission, works = pair[0], pair[1].work
        answered = sum(bool(work) for label, work in works.items() if label)
        length = sum(len(text) for work in works.values() for text in work.code + work.prose)
        order = any(works.values()), upload(submission), answered, -age(submission), length
        # If all else is equal, the longer name is the later download: "week-1 (1).ipynb".
        return *order, len(submission.path)

    lifts = [(submission, lift(submission, handout)) for submission in pile.usable]
    (best, lifted), *others = sorted(lifts, key=rank, reverse=True)
    if others:
        names = ", ".join(other.path for other, _ in others)
        same = all(other.work == lifted.work for _, other in others)
        why = (
            "the same answers as" if same else "the later upload or the one with more work, and not"
        )
        note = f"{len(pile.usable)} files: marked {best.path}, {why} {names}"
        lifted = replace(lifted, notes=[note, *lifted.notes])
    rivals = [work for s, work in others if upload(s) >= upload(best) and age(s) <= age(best)]
    return Chosen(best.path, lifted, [work for _, work in others], rivals)


def row_without_a_notebook(pile: Pile, parts: list[Part]) -> Row:
    results = [judging.unmarked(part) for part in parts]
    notes = _notes_on_files(pile)
    if any(_is_scan(submission) for submission in pile.unread):
        flag = BORROWED if pile.borrowed else ""
        results = [_with_files(result, pile).held(flag) for result in results]
        notes += [] if pile.borrowed else ["no notebook, only files to be read by hand"]
    elif not notes:
        notes = ["no submission"]
    return _row(pile, pile.stray, results, notes)


def marked_row(
    pile: Pile, parts: list[Part], chosen: Chosen, answers: Answers, checker: Checker
) -> Row:
    results = [
        judging.judge(part, chosen.lifted.work[part.label], answers, checker) for part in parts
    ]
    # An error in a student's own cell is named only if it may have cost marks.
    lost = any(result.flag and result.is_short for result in results)
    flags = {result.label: result.flag for result in results}
    troubles = [
        f"{f'q{trouble.question}' if trouble.question else 'a cell'}: {trouble.cause}"
        for trouble in answers.troubles
        if (trouble.limit or lost) and trouble.cause not in flags.get(trouble.question, "")
    ]
    notes = [*_notes_on_files(pile), *chosen.lifted.notes, *troubles[:MAX_TROUBLES]]
    results = [_with_other_notebooks(result, chosen) for result in results]
    if not pile.copy or not pile.copy.student.id:  # with no roster, a path stands for the id
        pile = replace(pile, student=replace(pile.student, id=chosen.path))
    return _row(pile, chosen.path, _held_for_files(results, pile), notes)


def _row(pile: Pile, file: str, results: list[Result], notes: list[str]) -> Row:
    sender = pile.senders.get(file) or next(iter(pile.senders.values()), None)
    others = [submission.path for submission in pile.unread]
    late = "late" if any(sender.late for sender in pile.senders.values()) else ""
    return Row(pile.student, file, results, notes, pile.concerns, others, sender, late)


def _is_scan(submission: Submission) -> bool:
    return bool(submission.attachment and submission.attachment.is_scan)


def _notes_on_files(pile: Pile) -> list[str]:
    odd = [s for s in pile.unread if not _is_scan(s)]
    return [*[BORROWED] * pile.borrowed, *pile.notes, *(f"{s.path}: {s.problem}" for s in odd)]


def _with_work(result: Result, work: Work) -> Result:
    return replace(result, work=work, in_notebook=result.in_notebook or result.work.fingerprint)


def _with_files(result: Result, pile: Pile) -> Result:
    attachments = list(dict.fromkeys(s.attachment for s in pile.unread if s.attachment))
    return _with_work(result, replace(result.work, attachments=attachments))


def _with_other_notebooks(result: Result, chosen: Chosen) -> Result:
    """A person sees what only another notebook answers, or what one that may be later does."""
    blank, own = result.verdict == "blank", result.work
    works = [other.work[result.label] for other in (chosen.passed_over if blank else chosen.rivals)]
    other = next((work for work in works if work and work.fingerprint != own.fingerprint), None)
    if other is None or not result.is_short:
        return result
    if blank:
        return _with_work(result, other).held("answered only in another of their notebooks")
    both = Work(own.code + other.code, own.prose + other.prose, own.images + other.images, True)
    return _with_work(result, both).held("another of their notebooks differs, and is shown second")


def _held_for_files(results: list[Result], pile: Pile) -> list[Result]:
    """A scan may hold a proof, or an answer that is blank. Any other file may hold anything."""
    if not pile.unread:
        return results
    short = [result for result in results if result.is_short]
    unwritten = [result for result in short if result.verdict in ("pending", "blank")]
    held = unwritten if unwritten and all(map(_is_scan, pile.unread)) else short
    flag = "see their other file" + "s" * (len(pile.unread) > 1)
    results_with_files = {result.label: _with_files(result, pile) for result in short}
    for result in held:
        results_with_files[result.label] = results_with_files[result.label].held(flag)
    return [results_with_files.get(result.label, result) for result in results]
