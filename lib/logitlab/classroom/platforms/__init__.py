"""Moodle's and Canvas's files: the class list, the download, and what goes back up."""

from logitlab.classroom.platforms import canvas, moodle
from logitlab.classroom.platforms.terms import Export, Grade, Seat, Sender

__all__ = ["PLATFORMS", "Export", "Grade", "Seat", "Sender", "canvas", "moodle", "sender_of"]

PLATFORMS = {platform.NAME: platform for platform in (moodle, canvas)}


def sender_of(path: str) -> Sender | None:
    """Who uploaded a file. The platform names the outermost part, and a student only the rest."""
    for part in path.split("/"):
        if sender := moodle.sender_of(part) or canvas.sender_of(part):
            return sender
    return None
