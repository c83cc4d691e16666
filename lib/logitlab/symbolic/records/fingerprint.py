"""A digest of a result, by which a citation notices that its source has changed."""

import hashlib
import json

from ..language.chains import Record


def fingerprint(record: Record) -> str:
    """Changes whenever anything changes that a citation relies on, but not with the wording."""
    scope = {part: names for part, names in record.get("scope", {}).items() if part != "tex"}
    lines = [(line["text"].replace(" ", ""), line.get("when")) for line in record.get("lines", [])]
    rest = [record.get(key) for key in ("given", "fixed", "sizes", "statement", "evidence")]
    return hashlib.sha256(json.dumps([scope, lines, rest]).encode()).hexdigest()[:12]
