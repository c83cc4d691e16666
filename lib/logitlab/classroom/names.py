"""Recognising a student's id or name in a file's path, after a platform has mangled it."""

import re
import unicodedata
from collections import defaultdict

from logitlab.classroom.files import safe_name
from logitlab.classroom.roster import Student

MAX_NAME_WORDS = 12
# Dates and attempts are full of short words and numbers that are nobody's id.
SHORTEST_WORD, SHORTEST_NUMBER, SHORTEST_LEADING_NUMBER = 3, 5, 3


def words(text: str) -> list[str]:
    """Letters and digits only, since platforms drop accents, case and punctuation."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def _joined(parts: list[str]) -> str:
    """Platforms write 'One, Zoe' as 'onezoe'. But the numbers 1 and 2 do not make 12."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", "-".join(parts))


def could_be(student: Student, name: str) -> bool:
    """False only if both have names, and these have no word in common."""
    own = [word for word in words(student.name) if len(word) >= SHORTEST_WORD]
    return not (own and name) or any(word in "".join(words(name)) for word in own)


class Names:
    """The ways in which a path can name a student, each with its words run together."""

    def __init__(self, students: list[Student], worksheet: str) -> None:
        self.students: dict[str, set[str]] = defaultdict(set)
        for student in students:
            name = words(student.name or student.id * (" " in student.id))
            forms = [words(student.id), words(safe_name(student.id))]
            forms += [words(worksheet) + forms[1]]
            # Surname first or last. A lone first name is too likely to be some other word.
            forms += [name[i:] + name[:i] for i in range(len(name)) if len(name) > 1]
            for form in forms:
                self.students[_joined(form)].add(student.id)

    def called(self, name: str) -> set[str]:
        """The students whom a platform's name for somebody fits. Some sites add a login to it."""
        mentions = self._mentions_in(words(name))
        return set.intersection(*mentions) if mentions else set()

    def in_path(self, path: str, owner: str | None) -> str | None:
        """The student whom the path names, or else the owner of the copy.

        A platform adds the sender's name to the file's own, so a path can name two students.
        """
        parts = re.sub(r"\(\d+\)|\.\w+$|\.ipynb|\.zip", " ", path).split("/")  # not "quiz (2)"
        mentions = [ids for part in parts for ids in self._mentions_in(words(part))]
        others = [ids for ids in mentions if owner not in ids]
        for group in (others, others[:1]):
            if group and len(agreed := set.intersection(*group)) == 1:
                return agreed.pop()
        return owner

    def _mentions_in(self, text: list[str]) -> list[set[str]]:
        found, start = [], 0
        while start < len(text):
            for end in range(min(len(text), start + MAX_NAME_WORDS), start, -1):
                form = _joined(text[start:end])
                digits = SHORTEST_NUMBER if start else SHORTEST_LEADING_NUMBER
                short = len(form) < (digits if form.isdigit() else SHORTEST_WORD)
                if form in self.students and (not short or end - start == len(text)):
                    found.append(self.students[form])
                    start = end - 1
                    break
            start += 1
        return found
