"""The index of results: one JSON file for each chapter, written from its displayed derivations.

The package holds the course's results. A copy of the course has its own, which come before those.
"""

import hashlib
import json
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import DerivationError
from ..language.chains import Record, chosen_names, stated_names
from .notebook_output import MIME

if TYPE_CHECKING:
    from nbformat import NotebookNode

Book = dict[str, list[Record]]  # by the stem of each chapter's file

FOLDER = Path(__file__).parents[1] / "results"
IN_A_COPY = Path("chapters", "results")
KEPT_FILES = 128  # more than the package and a copy have together
session: dict[str, Record] = {}  # what this process has derived, which comes before the index


def course_around(folder: Path) -> Path | None:
    return next((one for one in (folder, *folder.parents) if (one / "_toc.yml").is_file()), None)


def chapters(course: Path | None = None) -> Book:
    """The results of that course or, if none is given, of the one around the working folder."""
    here = course or course_around(Path.cwd())
    return _with_own(here / IN_A_COPY) if here else _read(FOLDER)


def _read(folder: Path) -> Book:
    return {file.stem: _records(file, _version(file)) for file in sorted(folder.glob("*.json"))}


def _version(file: Path) -> tuple[int, int, int]:
    status = file.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=KEPT_FILES)
def _records(file: Path, version: object) -> list[Record]:
    """Read once for each version of the file. Callers share the records, and must not edit them."""
    return json.loads(file.read_text(encoding="utf-8"))


def _with_own(folder: Path) -> Book:
    """A copy's chapter replaces the package's of that name, and so does each of its results."""
    own = _read(folder)
    names = {record["name"] for records in own.values() for record in records}
    return {stem: _without(names, records) for stem, records in _read(FOLDER).items()} | own


def _without(names: set[str], records: list[Record]) -> list[Record]:
    return [record for record in records if record["name"] not in names]


def changed_files(course: Path) -> dict[str, bytes]:
    """The files that would make the package's index the same as this course's, by name."""
    shipped = _read(FOLDER)
    changed = {stem: one for stem, one in chapters(course).items() if one != shipped.get(stem)}
    return {f"{stem}.json": _encoded(records) for stem, records in changed.items()}


def stored(course: Path | None = None) -> dict[str, Record]:
    return {record["name"]: record for records in chapters(course).values() for record in records}


def find(name: str, course: Path | None = None) -> Record:
    if found := session.get(name) or stored(course).get(name):
        return found
    raise DerivationError(
        f'there is no result "{name}", earlier in this notebook or in the index. If it belongs to '
        "an earlier chapter, run `logitlab store` on that chapter first"
    )


def displayed(notebook: "NotebookNode") -> list[Record]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [json.loads("".join(o["data"][MIME])) for o in outputs if MIME in o.get("data", {})]


def update(stem: str, notebook: "NotebookNode") -> None:
    """Replace a chapter's part of the package's index with the derivations that it displays."""
    records = displayed(notebook)
    _refuse_faults(stem, dict(sorted({**_read(FOLDER), stem: records}.items())))
    if records:
        _write(FOLDER / f"{stem}.json", records)
    else:
        (FOLDER / f"{stem}.json").unlink(missing_ok=True)


def update_copy(copy: Path, stem: str, notebook: "NotebookNode", listed: Collection[str]) -> None:
    """The same for a copy, whose contents list these stems. It may order its chapters freely.

    A result may take its name from one in a chapter that has been dropped.
    """
    folder, records = copy / IN_A_COPY, displayed(notebook)
    names = {record["name"] for record in records}
    book = _with_own(folder) | {stem: records}
    book |= {name: _without(names, book[name]) for name in book if name not in listed}
    later = _resting_on(stem, book)
    order = sorted(book, key=lambda name: (name in later, name != stem))
    _refuse_faults(stem, {name: book[name] for name in order})
    for name, before in _read(folder).items():
        if name not in listed and before != book[name]:
            _write(folder / f"{name}.json", book[name])
    if records or (FOLDER / f"{stem}.json").exists():
        _write(folder / f"{stem}.json", records)
    else:
        (folder / f"{stem}.json").unlink(missing_ok=True)


def _resting_on(stem: str, book: Book) -> list[str]:
    """The chapter, and those that cite it at any remove. To cite these is to argue in a circle."""
    cited = {
        name: {one for record in records for one in record.get("cites", {})}
        for name, records in book.items()
    }
    found = [stem]
    for chapter in found:  # the list grows as it is read
        names = {record["name"] for record in book[chapter]}
        found += [name for name in book if name not in found and names & cited[name]]
    return found


def _refuse_faults(stem: str, book: Book) -> None:
    if found := [fault for chapter, fault in faults(book) if chapter == stem]:
        raise DerivationError(f"{stem}: " + "; ".join(found))


def _encoded(records: list[Record]) -> bytes:
    return (json.dumps(records, indent=1, ensure_ascii=False) + "\n").encode()


def _write(file: Path, records: list[Record]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_suffix(".storing")
    unfinished.write_bytes(_encoded(records))
    unfinished.replace(file)


def fingerprint(record: Record) -> str:
    """Changes whenever anything changes that a citation relies on, but not with the wording."""
    scope = {part: names for part, names in record.get("scope", {}).items() if part != "tex"}
    lines = [(line["text"].replace(" ", ""), line.get("when")) for line in record.get("lines", [])]
    rest = [record.get(key) for key in ("given", "fixed", "sizes", "statement", "evidence")]
    if chosen := chosen_names(record):  # a conclusion about one of these cannot be cited
        rest += sorted(stated_names(record).intersection(chosen))
    return hashlib.sha256(json.dumps([scope, lines, rest]).encode()).hexdigest()[:12]


def faults(book: Book) -> list[tuple[str, str]]:
    """Duplicate names, and citations of what comes later or has changed, each with its chapter."""
    found = []
    earlier: dict[str, tuple[str, Record]] = {}
    for chapter, records in book.items():
        for record in records:
            name = record["name"]
            for cited, note in record.get("cites", {}).items():
                if cited not in earlier:
                    found.append(
                        (chapter, f'"{name}" uses "{cited}", which is not shown before it')
                    )
                elif fingerprint(earlier[cited][1]) != note["fingerprint"]:
                    found.append((chapter, f'"{cited}" has changed since "{name}" used it'))
            if name in earlier:
                fault = f'"{name}" names two results, in {earlier[name][0]} and {chapter}'
                found += [(where, fault) for where in dict.fromkeys([earlier[name][0], chapter])]
            earlier[name] = (chapter, record)
    return found
