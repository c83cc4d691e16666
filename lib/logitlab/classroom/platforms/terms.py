"""What the two platforms have in common."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sender:
    """Who the platform says uploaded a file."""

    platform: str
    number: str  # the platform's id for them
    name: str  # empty if the assignment is anonymous
    late: bool = False
    upload: int = 0  # Canvas numbers each file, and a later one is higher
    file: str = ""  # the name of that file, as it stands in the download


@dataclass(frozen=True)
class Seat:
    """A student's row in a platform's export."""

    number: str
    late: str = ""
    cells: dict[str, str] = field(default_factory=dict)  # those that go back in the grade file


@dataclass(frozen=True)
class Export:
    """What a platform's class list says, beyond ids and names."""

    platform: str
    seats: dict[str, Seat]  # by the student's id
    points: dict[str, str]  # each assignment's column, and the most that can be given in it

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Export":
        seats = {id: Seat(**seat) for id, seat in data["seats"].items()}
        return Export(data["platform"], seats, data["points"])


@dataclass(frozen=True)
class Grade:
    name: str
    seat: Seat
    mark: str
