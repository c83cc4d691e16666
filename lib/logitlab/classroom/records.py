"""What only the lecturer holds: the secret, and a record of each handout.

They live in one private folder, outside every checkout, where `mark` finds them unasked.
"""

import hmac
import json
import os
import secrets
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from logitlab.classroom import files
from logitlab.classroom.platforms import Export
from logitlab.classroom.roster import EVERYBODY, Student
from logitlab.classroom.stamps import FORMAT


@dataclass(frozen=True)
class Copy:
    """One student's handout. `asked` has a fingerprint of each question as they saw it."""

    student: Student
    code: str
    asked: dict[str, str]


@dataclass(frozen=True)
class Record:
    worksheet: str
    edition: str  # tells versions of the master apart
    secret_check: str
    copies: list[Copy]
    made: str = ""
    export: Export | None = None  # if the roster was a platform's

    @property
    def identity(self) -> str:
        """The same for every handout of these questions with this secret."""
        return files.digest(self.worksheet, self.edition, self.secret_check)

    @property
    def for_everybody(self) -> bool:
        return self.copies[0].student == EVERYBODY


def private_folder(given: Path | None = None) -> Path:
    return Path(given or os.environ.get("LOGITLAB_PRIVATE") or "~/.logitlab").expanduser()


def keyed(secret: str, *parts: object) -> str:
    """A value that only the holder of the secret can work out, and that does not reveal it."""
    return hmac.new(secret.encode(), json.dumps(parts).encode(), "sha256").hexdigest()


def secret_check(secret: str) -> str:
    return keyed(secret, "check")[:16]


def read_secret(private: Path) -> str:
    path = private / "secret"
    if not path.exists():
        raise ValueError(
            f"there is no secret in {private}. Use the private folder that the worksheet was "
            "handed out with: copy it here, or name it with --private."
        )
    secret = path.read_text(encoding="utf-8-sig").strip()
    if len(secret) < 32:
        raise ValueError(f"{path} holds fewer than 32 characters, so students could guess it")
    return secret


def make_secret(private: Path) -> str:
    """The secret, made on first use."""
    if not (private / "secret").exists() and not any(private.glob("handouts/*.json")):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
        files.write(private / "secret", secrets.token_hex(32) + "\n", replace=False, private=True)
    ignore = private / ".gitignore"
    listed = ignore.read_text(encoding="utf-8").splitlines() if ignore.exists() else []
    if missing := [line for line in ("/secret", "/handouts/") if line not in listed]:
        files.write(ignore, "\n".join([*listed, *missing, ""]))
    return read_secret(private)


def master_as_handed_out(private: Path, record: Record) -> Path:
    return private / "handouts" / f"{record.worksheet}-{record.edition}.ipynb"


def save(private: Path, record: Record, master: Path) -> None:
    """A record is named after its content, so a new handout never displaces an old one."""
    path = private / "handouts" / f"{record.worksheet}-{files.digest(asdict(record))}.json"
    dated = replace(record, made=datetime.now(UTC).isoformat())
    files.write(path, json.dumps({"format": FORMAT, **asdict(dated)}, indent=1), private=True)
    text = master.read_text(encoding="utf-8-sig")
    files.write(master_as_handed_out(private, record), text, private=True)


def _load(path: Path) -> Record:
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        if (version := data.pop("format")) != FORMAT:
            raise ValueError(f"it has format {version}, and this logitlab reads format {FORMAT}")
        copies = [Copy(Student(**c["student"]), c["code"], c["asked"]) for c in data.pop("copies")]
        export = data.pop("export", None)
        return Record(copies=copies, export=export and Export.from_json(export), **data)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"cannot read the record {path}: {error}") from None


def find(private: Path, worksheet: str, codes: set[str]) -> Record:
    """The handout that the copies with these codes came from.

    Copies from a later handout of the same questions, say to a late student, join it.
    """
    paths = sorted(private.glob(f"handouts/{worksheet}-*.json"))
    records = [record for record in map(_load, paths) if record.worksheet == worksheet]
    if not records:
        raise ValueError(
            f"{private} has no record of a handout of {worksheet}. Run `logitlab handout` first, "
            "or name the private folder that it used with --private."
        )
    records.sort(key=lambda r: (sum(c.code in codes for c in r.copies), r.made), reverse=True)
    best = records[0]
    if codes and not any(copy.code in codes for copy in best.copies):
        raise ValueError(
            f"none of these notebooks was handed out with the secret in {private}. "
            "Name the private folder that was used with --private."
        )
    copies = {copy.student.id: copy for copy in best.copies}
    export = best.export
    for other in records[1:]:
        alike = (other.edition, other.secret_check, other.for_everybody)
        if alike == (best.edition, best.secret_check, best.for_everybody) and any(
            copy.code in codes and copy.student.id not in copies for copy in other.copies
        ):
            copies |= {c.student.id: c for c in other.copies if c.student.id not in copies}
            if export and other.export and other.export.platform == export.platform:
                export = replace(export, seats=other.export.seats | export.seats)
    return replace(best, copies=list(copies.values()), export=export)
