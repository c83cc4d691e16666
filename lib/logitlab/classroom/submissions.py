"""Reading one file that was handed in: a notebook, or something for a person to look at."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from logitlab.classroom.stamps import Stamp, stamps_in

MAX_BYTES = 50_000_000
MAX_CELLS = 2000
EMPTY = "an empty file"
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# A file is known by its first bytes, since a browser must never take it for a page.
_SIGNATURES = {
    "pdf": rb"%PDF-",
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "heic": rb"....ftyp(hei|mif)",
}
_OFFICE = (".docx", ".doc", ".odt", ".pages", ".rtf", ".xlsx", ".pptx", ".tif", ".tiff", ".zip")


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    images: tuple[tuple[str, str], ...] = ()  # media type and base64 of each pasted picture


@dataclass(frozen=True)
class Attachment:
    """A file that only a person can read. Its `name` is a fingerprint, and gives nobody away."""

    name: str
    stored: Path = field(compare=False)

    @property
    def format(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_scan(self) -> bool:
        """A PDF or a photograph, as opposed to what may be a damaged or converted notebook."""
        return self.format in _SIGNATURES


@dataclass(frozen=True)
class Submission:
    path: str  # within the download; a zip counts as a folder
    modified: float = 0
    cells: tuple[Cell, ...] = ()
    stamps: list[Stamp] = field(default_factory=list)
    problem: str = ""  # why it cannot be read as a notebook
    attachment: Attachment | None = None  # the file itself, if it could be opened

    @property
    def stamp(self) -> Stamp | None:
        """The copy that most of its cells came from."""
        copies = Counter(Stamp(s.worksheet, s.copy, format=s.format) for s in self.stamps)
        return copies.most_common(1)[0][0] if copies else None


def read(path: Path, name: str) -> Submission:
    try:
        if path.is_symlink() or not path.is_file():
            return Submission(name, problem="not a plain, readable file")
        facts = path.stat()
        if facts.st_size > MAX_BYTES:
            return too_large(name)
        data = path.read_bytes()
    except OSError as error:
        return Submission(name, problem=f"cannot be opened ({error.strerror})")
    if not data.strip() or _is_blank_page(name, data):
        return Submission(name, problem=EMPTY)
    try:
        submission = parse(json.loads(data.decode("utf-8-sig")), name, facts.st_mtime)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        damaged = ", or a damaged one" if name.endswith(".ipynb") else ""
        submission = Submission(name, problem=f"not a notebook{damaged}")
    stored_name = f"{hashlib.sha256(data).hexdigest()[:16]}.{_format(name, data)}"
    return replace(submission, attachment=Attachment(stored_name, path))


def too_large(name: str) -> Submission:
    return Submission(name, problem=f"larger than {MAX_BYTES // 10**6} MB")


def _is_blank_page(name: str, data: bytes) -> bool:
    """Moodle sends a page for its text box even when nothing was typed there."""
    tags = rb"</?(!DOCTYPE|html|head|meta|body|p|br)\b[^<>]*>|&nbsp;"
    return name.endswith("onlinetext.html") and not re.sub(tags, b"", data).strip()


def _format(name: str, data: bytes) -> str:
    for ending, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return ending
    suffix = PurePosixPath(name).suffix.lower()
    return suffix[1:] if suffix in _OFFICE else "txt"


def parse(notebook: Any, name: str, modified: float = 0) -> Submission:
    """Keep the cells' text. Outputs are dropped, so nothing printed can earn a mark."""
    if len(notebook["cells"]) > MAX_CELLS:
        return Submission(name, problem=f"more than {MAX_CELLS} cells")
    cells = tuple(map(_cell, notebook["cells"]))
    stamps = [stamp for cell in cells for stamp in stamps_in(cell.source)]
    metadata = notebook.get("metadata")
    if isinstance(metadata, dict) and isinstance(ours := metadata.get("logitlab"), dict):
        stamps += stamps_in(str(ours.get("stamp")))
    return Submission(name, modified, cells, stamps)


def _cell(cell: Any) -> Cell:
    images = tuple(
        (kind, "".join(data))
        for attachment in (cell.get("attachments") or {}).values()
        for kind, data in attachment.items()
        if kind in PICTURE_TYPES
    )
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    # JSON can hold half a surrogate pair, which no file or socket will take.
    source = source.encode(errors="replace").decode()
    return Cell(str(cell["cell_type"]), source, str(cell.get("id", "")), images)
