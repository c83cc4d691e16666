"""What a folder of marks remembers, so that the second `mark` needs none of the first's options."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from logitlab.classroom import files
from logitlab.classroom.platforms import Export
from logitlab.classroom.ticks import LECTURER

_FILE = "settings.json"


@dataclass(frozen=True)
class Settings:
    export: Export | None = None
    assignment: str | None = None
    assistants: list[str] = field(default_factory=list)
    dealt: dict[str, str] = field(default_factory=dict)  # who marks each student's work

    @staticmethod
    def of(folder: Path) -> "Settings":
        if not (folder / _FILE).exists():
            return Settings()
        kept = json.loads((folder / _FILE).read_text(encoding="utf-8"))
        return Settings(**kept | {"export": kept["export"] and Export.from_json(kept["export"])})

    def changed(
        self, export: Export | None, assignment: str | None, assistants: Sequence[str] | None
    ) -> "Settings":
        new = replace(self, export=export or self.export, assignment=assignment or self.assignment)
        if assistants is None or sorted(set(assistants)) == self.assistants:
            return new
        for name in assistants:
            if name == LECTURER or not re.fullmatch(r"\w[\w-]{0,29}", name):
                raise ValueError(f"'{name}' cannot name an assistant: use one word of their own")
        return replace(new, assistants=sorted(set(assistants)), dealt={})

    def deal(self, keys: list[str]) -> None:
        """Give each student who is nobody's yet to whoever has fewest. Nobody changes hands."""
        loads = Counter(self.dealt.values())
        for key in sorted(set(keys) - set(self.dealt)) if self.assistants else ():
            self.dealt[key] = min(self.assistants, key=lambda name: loads[name])
            loads[self.dealt[key]] += 1

    def save(self, folder: Path) -> None:
        files.write(folder / _FILE, json.dumps(asdict(self)))
