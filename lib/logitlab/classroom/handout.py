"""Handing out: one notebook for each student, and its solutions in a folder apart."""

import re
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from tqdm import tqdm

from logitlab.classroom import derivations, files, records, student_copy, submissions, uploads
from logitlab.classroom.records import Copy, Record
from logitlab.classroom.roster import EVERYBODY, Roster, Student, read_roster
from logitlab.classroom.worksheet import Part, load_master
from logitlab.exercises import Derive, Number, Vector


@dataclass(frozen=True)
class HandedOut:
    students: Path
    solutions: Path
    private: Path
    written: list[Path]
    kept: list[Path]  # there already, and left as they were
    upload: Path | None  # all the copies in one zip, if the roster was a platform's


def hand_out(
    master: Path,
    out: Path,
    students: Path | None = None,
    private: Path | None = None,
    id_column: str | None = None,
) -> HandedOut:
    """Write the copies that are missing from `out`. If anything is refused, none is written."""
    roster = read_roster(students, id_column) if students else Roster([EVERYBODY], None, {})
    sheet, private = load_master(master), records.private_folder(private)
    folders = out / "students", out / "solutions"
    for folder in folders:
        for kept_apart in (private, master):
            if kept_apart.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{kept_apart} is inside {folder}, which is for sharing")
    sample = sheet.sample()
    if _fingerprints(sample) != _fingerprints(sheet.sample()):
        raise ValueError(f"{master} asks something else on each run; draw all from `rng`")
    for part in sample:
        if isinstance(answer := part.question.answer, Derive) and derivations.gives_itself_away(
            answer
        ):
            raise ValueError(
                f"q{part.label}: the checker proves the goal in one step, so copying it out would "
                "earn full marks. Hide the result with `find`, or ask for a Proof."
            )
    secret = records.make_secret(private)
    made, texts, kept, blanks = [], {}, [], dict[Student, str]()
    for student in tqdm(roster.students, "Making copies", unit="copy", disable=None, leave=False):
        parts = sheet.variant(secret, student.id)
        _check_alike(parts, sample)
        asked = _fingerprints(parts)
        copy = Copy(student, records.keyed(secret, sheet.name, student.id, asked)[:10], asked)
        made.append(copy)
        for folder, solved in zip(folders, (False, True)):
            path = folder / f"{sheet.file_stem(student.id)}{'-solutions' * solved}.ipynb"
            text = student_copy.as_text(student_copy.notebook(sheet, copy, parts, solved))
            blanks.setdefault(student, text)
            if _is_there(path, copy):
                kept.append(path)
            else:
                texts[path] = text
    # The record comes first, so that no copy ever exists that cannot be marked.
    record = Record(
        sheet.name, sheet.edition, records.secret_check(secret), made, "", roster.export
    )
    records.save(private, record, master)
    files.keep_out_of_git(folders[1])
    for path, text in texts.items():
        files.write(path, text, replace=False)
    upload = uploads.write_copies(out, sheet, roster.export, blanks) if roster.export else None
    return HandedOut(*folders, private, list(texts), kept, upload)


def _fingerprints(parts: list[Part]) -> dict[str, str]:
    return {part.label: part.asked for part in parts}


def _check_alike(parts: list[Part], sample: list[Part]) -> None:
    shapes = [
        [(p.label, p.question.answer.kind, p.question.shares) for p in variant]
        for variant in (parts, sample)
    ]
    if shapes[0] != shapes[1]:
        raise ValueError("every student must get the same kinds of question, for the same marks")
    for part, other in zip(parts, sample):
        answers = part.question.answer, other.question.answer
        if isinstance(answers[0], Number | Vector) and len({a.instructions() for a in answers}) > 1:
            raise ValueError(
                f"q{part.label}: `within` differs between students. They are told it, so it "
                "could give the answer away; make it a constant."
            )


def _is_there(path: Path, copy: Copy) -> bool:
    if not (path.exists() or path.is_symlink()):
        return False
    stamp = submissions.read(path, path.name).stamp
    if stamp is None or stamp.copy != copy.code:
        raise ValueError(
            f"{path} is there already, and is not from these questions and this secret. "
            "Nothing was written; choose another folder with --out."
        )
    return True


def start_master(path: Path, model: Path | None = None) -> Path:
    """Start a private master, from the short example or as a copy of `model`."""
    path = path.expanduser()
    path = path if path.suffix == ".ipynb" else path.with_name(path.name + ".ipynb")
    for folder in path.resolve().parents:
        if (folder / "lib/logitlab/classroom").is_dir():
            raise ValueError(
                f"{path} is inside the course's own folder, {folder}, which may be published. "
                "Choose a place outside it."
            )
    if model:
        old, text = load_master(model).name, model.read_text(encoding="utf-8-sig")
    else:
        old, text = (
            "my-worksheet",
            (resources.files(__package__) / "starter.ipynb").read_text("utf-8"),
        )
    name = "-".join(re.findall("[a-z0-9]+", path.stem.lower()))[:60] or "worksheet"
    # The name stands in the code between quotation marks, which the notebook's JSON escapes.
    files.write(path, text.replace(f'\\"{old}\\"', f'\\"{name}\\"', 1), replace=False, private=True)
    return path
