"""What one student is told. It has no worked solution, and nothing of anybody else's."""

import re

from logitlab.classroom import student_copy
from logitlab.classroom.reports.rendering import render, templates
from logitlab.classroom.results import Result, Row, as_number
from logitlab.classroom.worksheet import Worksheet

_IN_WORDS = {
    "wrong": "not right",
    "failed": "did not run",
    "blank": "not answered",
    "by hand": "marked by hand",
}


def page(sheet: Worksheet, row: Row) -> str:
    return render(
        "feedback.html", title=sheet.title, row=row, outcome=outcome, told=told, album=sheet.album
    )


def notebook(sheet: Worksheet, row: Row) -> str:
    """The same as a notebook, for a platform that will call the file one whatever it is."""
    text = (
        templates()
        .get_template("feedback.md")
        .render(title=sheet.title, row=row, outcome=outcome, told=told)
    )
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": text}
    return student_copy.as_text(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    )


def told(remark: str) -> str:
    """A remark without Moodle's code for a folder, or a mark that has been withdrawn."""
    return re.sub(r"_\d+_assignsubmission_[a-z]+_?(?=/)|(, )?changed since .*", "", remark)


def outcome(result: Result) -> str:
    if result.verdict == "pending":
        return f"waiting to be read, out of {as_number(result.out_of)}"
    words = _IN_WORDS.get(result.verdict, result.verdict)
    return f"{words}, {as_number(result.mark)} of {as_number(result.out_of)}"
