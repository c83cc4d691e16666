"""Writing files whole or not at all, under names that are safe everywhere."""

import hashlib
import io
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path


def digest(*parts: object, length: int = 16) -> str:
    """A short fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]


def safe_name(text: str) -> str:
    """`text` if it can be part of a file name on any system, else a stand-in unique to it."""
    if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,59}", text) and ".." not in text:
        return text
    letters = "-".join(re.findall(r"[A-Za-z0-9]+", text))[:40]
    return f"{letters}-{digest(text, length=8)}".lstrip("-")


def write(path: Path, content: str | bytes, *, replace: bool = True, private: bool = False) -> None:
    """Write so that a reader, or a crash, finds the old file or the new and never a part.

    Without `replace`, a file that is there already raises FileExistsError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as stream:
            stream.write(as_bytes(content))
            stream.flush()
            os.fsync(stream.fileno())
        if not replace and path.exists():
            raise FileExistsError(f"{path} is there already, and was left as it is")
        draft.replace(path)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def zipped(members: Iterable[tuple[str, str | bytes]]) -> bytes:
    """A zip of these names and contents. Its dates are fixed, so that its bytes are too."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, as_bytes(content), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def keep_out_of_git(folder: Path) -> None:
    """Make a folder that git ignores, whichever repository it lies in."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        write(folder / ".gitignore", "*\n")
