"""The course being built, set beside the full one: what it has dropped, and what was there."""

import json
import re
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from ..._course import COURSE
from ...notebooks.contents import SUFFIXES
from ...symbolic import index
from .mentions import Mentions, file_number

TARGET = re.compile(r"^\(([\w-]+)\)=$", re.MULTILINE)
EXPERIMENT = re.compile(r"\{experiment\}.*\n(?::.*\n)*?:name: *([\w-]+)")
# A call whose first argument is a name. A figure may be made by a function of any name.
MADE_IN_CODE = re.compile(r"""(\w+)\(\s*(?:name=)?["']([\w-]+)["']""")
FIGURE_LINK = re.compile(r"<(figure-[\w-]+)>`")
KINDS = {"Exercise": ("exercise", "an exercise"), "derive": ("result", "a result")}
NOT_MAKERS = {"use", "result"}


class PageFile:
    """A page's file, which is read without being run or parsed as MyST."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def _cells(self) -> list[dict]:
        text = self.file.read_text(encoding="utf-8")
        if self.file.suffix == ".ipynb":
            return json.loads(text)["cells"]
        return [{"cell_type": "markdown", "source": text}]

    def _of_kind(self, kind: str) -> str:
        return "\n\n".join("".join(c["source"]) for c in self._cells if c["cell_type"] == kind)

    @cached_property
    def prose(self) -> str:
        return self._of_kind("markdown")

    @cached_property
    def code(self) -> str:
        return self._of_kind("code")

    @cached_property
    def shown(self) -> str:
        """Its prose, and the stored Markdown of its derivations and exercises."""
        outputs = (output for cell in self._cells for output in cell.get("outputs", []))
        texts = ("".join(output.get("data", {}).get("text/markdown", "")) for output in outputs)
        return "\n\n".join([self.prose, *texts])

    @property
    def title(self) -> str:
        heading = re.search(r"^# +(.+)", self.prose, re.MULTILINE)
        return heading[1] if heading else self.file.stem


def _pages_in(course: Path) -> dict[str, PageFile]:
    files = sorted(course.glob("chapters/*"))
    return {file.stem: PageFile(file) for file in files if file.suffix in SUFFIXES}


class Edition:
    """Pages go by their stems. One is dropped if the package or the folder has it, unlisted."""

    def __init__(self, folder: Path, pages: list[str], chapters: list[str]) -> None:
        self.folder = folder
        files = (Path(folder, page + suffix) for page in pages for suffix in SUFFIXES)
        self.present = {file.stem: PageFile(file) for file in files if file.is_file()}
        self.shipped = _pages_in(COURSE)
        listed = {Path(page).name for page in pages}
        every = self.shipped | _pages_in(folder)
        self.dropped = {stem: source for stem, source in every.items() if stem not in listed}
        numbers = {Path(page).name: number for number, page in enumerate(chapters, 1)}
        unnumbered = {
            stem: source.title
            for stem, source in self.present.items()
            if file_number(stem) and stem not in numbers
        }
        self.mentions = Mentions(list(self.shipped), numbers, unnumbered)

    def place(self, stem: str) -> str:
        """Where a dropped page is to be found, in words."""
        if stem not in self.shipped:
            return f"“{self.dropped[stem].title}”"
        return self.mentions.name(stem) or f"the full course’s “{self.dropped[stem].title}”"

    @cached_property
    def lost_labels(self) -> dict[str, str]:
        """The labels on dropped pages, each with words that can stand for a link to it."""
        found: dict[str, str] = {}
        stored = index.chapters(self.folder) if self.dropped else {}
        for stem, own in self.dropped.items():
            place = self.place(stem)
            # The library names a few figures, which are known only by their page's links to them.
            for label in FIGURE_LINK.findall(self.shipped.get(stem, own).prose):
                found.setdefault(label, f"a figure in {place}")
            for source in (self.shipped.get(stem, own), own):
                found |= dict.fromkeys(TARGET.findall(source.prose), f"a section of {place}")
                for name in EXPERIMENT.findall(source.prose):
                    found[f"experiment-{name}"] = f"an experiment in {place}"
                for maker, name in MADE_IN_CODE.findall(source.code):
                    if maker not in NOT_MAKERS:
                        kind, words = KINDS.get(maker, ("figure", "a figure"))
                        found[f"{kind}-{name}"] = f"{words} in {place}"
            for record in stored.get(stem, []):
                title = re.sub(r"[$\\{}]", "", record["title"])
                found[f"result-{record['name']}"] = f"“{title}” in {place}"
        return found


_EDITIONS: WeakKeyDictionary[Config, Edition] = WeakKeyDictionary()


def edition_of(env: BuildEnvironment) -> Edition:
    """One for each build. The environment itself is kept between builds, so it cannot hold it."""
    config = env.config
    if config not in _EDITIONS:
        contents = config.logitlab_contents
        _EDITIONS[config] = Edition(Path(env.srcdir), contents.pages, contents.chapters)
    return _EDITIONS[config]
