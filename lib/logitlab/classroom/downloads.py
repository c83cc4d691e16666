"""Finding every file in a folder or zip of submissions. They are only ever read."""

import errno
import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from logitlab.classroom import submissions
from logitlab.classroom.platforms import sender_of
from logitlab.classroom.submissions import Submission

_LITTER = {
    *(".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".gitignore", ".DS_Store"),
    *("Thumbs.db", "desktop.ini"),
}


@dataclass(frozen=True)
class Allowance:
    """What may still be unpacked from a zip, and from the zips inside it."""

    files: int
    bytes: int


CLASS_ZIP = Allowance(files=50_000, bytes=20 * 10**9)
STUDENT_ZIP = Allowance(files=200, bytes=200 * 10**6)
ZIP_DEPTH = 2  # a student's zip, and a zip inside it


class Unopened(ValueError):
    """A zip that is damaged or past its allowance."""


def read_all(source: Path, scratch: Path) -> list[Submission]:
    """Every file in a folder or a zip, whatever its name ends in. Zips unpack into `scratch`."""
    if source.is_dir():
        found = [s for path, name in _walk(source) for s in _read(path, name, scratch)]
    elif zipfile.is_zipfile(source):
        try:
            unpacked = _unpack(source, "", scratch, CLASS_ZIP)
        except Unopened as reason:
            raise ValueError(f"{source} is {reason}") from None
        found = [s for path, name in unpacked for s in _read(path, name, scratch)]
    else:
        raise ValueError(f"{source} is not a folder or a whole zip file of submissions")
    if not found:
        raise ValueError(f"{source} holds no files")
    return sorted(found, key=lambda submission: _in_counting_order(submission.path))


def _in_counting_order(path: str) -> str:
    """A key by which page 9 comes before page 10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), path)


def _is_litter(name: str) -> bool:
    return any(part in _LITTER or part.startswith("._") for part in name.split("/"))


def _walk(folder: Path) -> Iterator[tuple[Path, str]]:
    found: list[Path] = []
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not _is_litter(name)]
        names += [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in names if not _is_litter(name)]
    for path in [*found, *(Path(error.filename) for error in closed)]:
        # A name in another encoding could not be written into the marks.
        yield path, path.relative_to(folder).as_posix().encode(errors="replace").decode()


def _read(path: Path | None, name: str, scratch: Path) -> list[Submission]:
    """One file of the download, or all that is in it if it is a zip."""
    if path is None or path.is_symlink() or not _is_zip(path, name):
        return [_one(path, name)]
    try:
        if _is_a_download(path, name):
            inside = _unpack(path, f"{name}/", scratch, CLASS_ZIP)
            return [s for member in inside for s in _read(*member, scratch)]
        members = _unpack_all(path, name, scratch)
    except Unopened as reason:
        unread = submissions.read(path, name).attachment
        return [Submission(name, problem=str(reason), attachment=unread)]
    return [_one(*member) for member in members] or [Submission(name, problem=submissions.EMPTY)]


def _one(path: Path | None, name: str) -> Submission:
    return submissions.read(path, name) if path else submissions.too_large(name)


def _is_zip(path: Path, name: str) -> bool:
    """Word's files and NumPy's are zips too, but not of anything that could be marked."""
    return name.lower().endswith(".zip") and path.is_file()


def _is_a_download(path: Path, name: str) -> bool:
    """A platform's own zip, put in a folder beside work that came another way."""
    if sender_of(name) or ".zip/" in name.lower() or not zipfile.is_zipfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            names = [inner for inner in archive.namelist() if not _is_litter(inner)]
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    return bool(names) and all(map(sender_of, names))


def _unpack_all(path: Path, name: str, scratch: Path) -> list[tuple[Path | None, str]]:
    """A student's zip and the zips inside it, which share one allowance."""
    found: list[tuple[Path | None, str]] = []
    left, zips = STUDENT_ZIP, [(path, name, ZIP_DEPTH)]
    for archive, prefix, depth in zips:
        for member, inner in _unpack(archive, f"{prefix}/", scratch, left):
            size = member.stat().st_size if member else 0
            left = Allowance(left.files - 1, left.bytes - size)
            if member and depth > 1 and _is_zip(member, inner):
                zips.append((member, inner, depth - 1))
            else:
                found.append((member, inner))
    return found


def _unpack(
    path: Path, prefix: str, scratch: Path, allowance: Allowance
) -> list[tuple[Path | None, str]]:
    """Each member's copy (None if it is too large) and its name, which never becomes a path."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not (m.is_dir() or _is_litter(m.filename))]
            wanted = [m for m in members if m.file_size <= submissions.MAX_BYTES]
            if len(members) > allowance.files or sum(m.file_size for m in wanted) > allowance.bytes:
                raise Unopened("a zip that holds too many files, or too much, to be opened")
            return [
                (_extract(archive, member, scratch), prefix + member.filename.replace("\\", "/"))
                for member in members
            ]
    except Unopened:
        raise
    except Exception as error:  # each way of compressing has errors of its own
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise  # a full disk is not the student's doing
        raise Unopened("a zip that is damaged, or needs a password") from None


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, scratch: Path) -> Path | None:
    if member.file_size > submissions.MAX_BYTES:
        return None
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy, archive.open(member) as it:
        shutil.copyfileobj(it, copy)  # which stops at the size that was declared
    modified = time.mktime((*member.date_time, 0, 0, -1))
    os.utime(copy.name, (modified, modified))
    return Path(copy.name)
