"""Comparing what came back from a kernel with the solutions, outside that kernel."""

import contextlib
import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logitlab.classroom.derivations import Checker
from logitlab.classroom.execution.kernel_agent import pack, unpack
from logitlab.classroom.execution.notebook_run import Answers, Request
from logitlab.classroom.formula_preview import with_values
from logitlab.classroom.questions import Question
from logitlab.classroom.results import Result, as_number
from logitlab.classroom.student_work import Work
from logitlab.classroom.worksheet import Part
from logitlab.exercises import Choice, Code, Derive, Formula, Proof, Raised, Vector, Verdict
from logitlab.exercises.verdict import NOT_ANSWERED, fenced, is_blank

AS_IT_STOOD = "judged as it stood when its cell ran, since a later cell spoils it"


@dataclass(frozen=True)
class _Finding:
    """What one state of an answer earns."""

    verdict: Verdict
    mark: float
    flag: str = ""
    slips: tuple[str, ...] = ()
    for_a_person: bool = False


def requests(parts: list[Part]) -> list[Request]:
    """All that a student's kernel is told: the names of the answers, and the inputs to try."""
    return [r for part in parts for earlier in (False, True) for r in _requests(part, earlier)]


def _requests(part: Part, earlier: bool) -> list[Request]:
    answer = part.question.answer
    if isinstance(answer, Proof):
        return []
    request = Request(part.label, part.name, earlier=earlier)
    if not isinstance(answer, Code):
        return [replace(request, as_text=answer.kind == "formula")]
    # Each group is asked for apart, so that an endless loop on one costs only its own share.
    return [
        replace(request, group=group, cases=[pack(case) for case in answer.cases_of(group)])
        for group in part.question.shares
    ]


def unmarked(part: Part) -> Result:
    return Result(
        part.label,
        part.question.marks,
        isinstance(part.question.answer, Proof),
        question=part.statement,
        solution=part.solution,
        rubric=part.question.rubric,
    )


def judge(part: Part, work: Work, answers: Answers, checker: Checker) -> Result:
    """A zero has one of three reasons: a wrong answer, a blank, or a cause named in `flag`."""
    result = replace(unmarked(part), work=work, mark=0)
    if result.is_proof:
        if work:
            return result.held()
        return replace(
            result, verdict="blank", flag="" if work.cell_found else "proof cell deleted"
        )
    finding = _best_finding(part, answers, checker)
    verdict = finding.verdict
    result = replace(result, mark=finding.mark, message=verdict.message, slips=finding.slips)
    if finding.for_a_person:
        return result.held(finding.flag)
    troubles = [trouble for trouble in answers.troubles if trouble.question == part.label]
    if verdict.status == "right":
        survived = (f"right, though its cell met {t.cause}" for t in troubles if t.in_answer)
        return replace(result, verdict="right", flag=finding.flag or next(survived, ""))
    # The last thing to go wrong under this question is the likeliest reason for no answer.
    troubles.sort(key=lambda trouble: trouble.limit)
    cause = troubles[-1].cause if troubles else ""
    if not verdict.blank:
        name = "partly right" if finding.mark else verdict.status
        return replace(result, verdict=name, flag=finding.flag or cause)
    if isinstance(part.question.answer, Derive) and work:  # in a text cell, say, or misquoted
        return replace(result, message="").held(cause or "no lines reached the checker")
    if cause:
        return replace(result, verdict="failed", message=fenced(cause), flag=cause)
    flag = "" if work.cell_found else "answer cell deleted"
    flag = f"{part.name} gives no answer" if work else flag
    return replace(result, verdict="blank", message="", flag=flag)


def _best_finding(part: Part, answers: Answers, checker: Checker) -> _Finding:
    """Later cells may mend an answer or spoil it, and the student has the benefit of either."""

    def finding(earlier: bool) -> _Finding:
        sent = {r.group: answers.sent.get(r.key, "") for r in _requests(part, earlier)}
        return _finding(part.question, sent, checker)

    last, earlier = finding(earlier=False), finding(earlier=True)
    if earlier.verdict.blank:
        return last
    if isinstance(part.question.answer, Choice):  # or a student could have two guesses
        return earlier
    if earlier.for_a_person and last.verdict.status != "right":
        return earlier
    if earlier.mark > last.mark and (earlier.verdict.status == "right" or not last.for_a_person):
        return replace(earlier, flag=AS_IT_STOOD)
    return earlier if last.verdict.blank else last


def _finding(question: Question, sent: dict[str, str], checker: Checker) -> _Finding:
    findings = {
        group: _group_finding(question, group, text, checker) for group, text in sent.items()
    }
    if "" in findings:
        return findings[""]
    if all(finding.verdict.blank for finding in findings.values()):
        return _Finding(NOT_ANSWERED, 0)
    paragraphs, slips = [], list[str]()
    for group, finding in findings.items():
        share = f"{as_number(finding.mark)} of {as_number(question.shares[group])}"
        message = "They gave no result." if finding.verdict.blank else finding.verdict.message
        paragraphs.append(f"**{group[:1].upper()}{group[1:]}: {share}.** {message}")
        slips += [*finding.slips, f"Fails the cases for {group}."] * (
            finding.verdict.status != "right"
        )
    right = all(finding.verdict.status == "right" for finding in findings.values())
    return _Finding(
        Verdict("right" if right else "wrong", "\n\n".join(paragraphs)),
        question.marks if right else sum(finding.mark for finding in findings.values()),
        next((finding.flag for finding in findings.values() if finding.flag), ""),
        tuple(dict.fromkeys(slips)),
    )


def _group_finding(question: Question, group: str, sent: str, checker: Checker) -> _Finding:
    answer, flag = question.answer, ""
    try:
        match json.loads(sent or "{}"):
            case {"calls": list(calls)} if isinstance(answer, Code):
                outcomes = [_outcome(call) for call in calls]
                verdict, flag = answer.judge(outcomes, group), _first_error(outcomes)
            case {"value": value} if isinstance(answer, Derive):
                return _derivation_finding(question, answer, unpack(value), checker)
            case {"value": value, **rest} if isinstance(answer, Formula | Choice | Vector):
                verdict = _check(answer, unpack(value), _numbers_named(rest.get("names", {})))
            case _:
                verdict = NOT_ANSWERED
    except Exception as error:  # whatever was sent, the rest of the class must still be marked
        verdict = Verdict("unreadable", fenced(str(error)[:300]))
    if verdict.status == "right":
        return _Finding(verdict, question.shares[group])
    if verdict.status == "unreadable":
        flag = "unreadable"
    elif verdict.close:
        flag = "close, perhaps only rounded"
    return _Finding(verdict, 0, flag, _slips(answer, verdict.message))


def _derivation_finding(
    question: Question, answer: Derive, lines: Any, checker: Checker
) -> _Finding:
    if is_blank(lines):
        return _Finding(NOT_ANSWERED, 0)
    credit = checker.credit(answer, lines)
    verdict = Verdict("right" if credit.share == 1 else "wrong", credit.message)
    mark = question.marks if credit.share == 1 else round(question.marks * (credit.share or 0), 2)
    slips = _slips(answer, credit.message)
    return _Finding(verdict, mark, credit.flag, slips, for_a_person=credit.share is None)


def _slips(answer: Any, message: str) -> tuple[str, ...]:
    return tuple(why for why in getattr(answer, "slips", {}).values() if why in message)


def _check(answer: Formula | Choice | Vector, value: Any, values: dict[str, Any]) -> Verdict:
    if isinstance(answer, Vector):
        return answer.check(value)
    value = _scalar(value)
    if isinstance(answer, Formula) and isinstance(value, str):
        value = with_values(value, answer.variables, values)
    return answer.check(value)


def _numbers_named(packed: Any) -> dict[str, Any]:
    values = {}
    for name, value in packed.items():
        with contextlib.suppress(ValueError):  # a function or a module, say
            values[name] = unpack(value)
    return values


def _outcome(call: Any) -> Any:
    if "error" in call:
        return Raised(str(call["error"])[:60], str(call["detail"])[:300])
    return unpack(call["value"])


def _scalar(value: Any) -> Any:
    if isinstance(value, np.ndarray | list | tuple):
        if np.size(value) != 1:
            raise ValueError(f"one value is wanted, and this has {np.size(value)}")
        return np.asarray(value).item()
    return value


def _first_error(outcomes: list[Any]) -> str:
    """The first error that a function raised, since a missing package may be to blame."""
    raised = (outcome for outcome in outcomes if isinstance(outcome, Raised))
    return next((" ".join(f"{error.kind}: {error.text[:100]}".split()) for error in raised), "")
