"""The directive `course-map`: the chapters as stops on lines, which show what builds on what.

The stops and their order are those of `_toc.yml`. The directive's content, in TOML, names the
`answer`, and says under `chapters` what each one `asks` and which others it `needs`.
"""

import tomllib
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from ..symbolic.records.presentation import listed
from . import contents
from .exercises import exercises_on
from .templating import TEMPLATES

Statement = dict[str, dict[str, Any]]


class course_map(nodes.General, nodes.Element):
    """Where the map goes, once every page has been read."""


@dataclass(eq=False)
class Stop:
    page: contents.Page
    part: str
    asks: str
    needs: list["Stop"]
    on_road: bool = False  # the answer, or something that it needs
    is_answer: bool = False
    lane: int = 0
    reached_from: "Stop | None" = None

    @property
    def builds_on(self) -> str:
        names = [need.page.number or f"“{need.page.title}”" for need in self.needs]
        return f"Builds on {listed(names)}." if names else ""


def _stem(page: contents.Page) -> str:
    return PurePosixPath(page.docname).name


def _needed(name: str, statement: Statement, present: set[str]) -> set[str]:
    """What a chapter needs. One that has left the book passes on its own needs."""
    others = {key: entry for key, entry in statement.items() if key != name}
    needs = statement.get(name, {}).get("needs", [])
    return set().union(*({n} if n in present else _needed(n, others, present) for n in needs))


def stops_of(parts: list[contents.Part], statement: Statement, answer: str) -> list[Stop]:
    """A stop for each page. One that the statement leaves out builds on the stop before it."""
    placed = [(part.caption, page) for part in parts for page in part.pages]
    stops: list[Stop] = []
    for caption, page in placed:
        name = _stem(page)
        needed = _needed(name, statement, {_stem(page) for _, page in placed})
        needs = [s for s in stops if _stem(s.page) in needed] if name in statement else stops[-1:]
        asks = statement.get(name, {}).get("asks", "")
        stops.append(Stop(page, caption, asks, needs, is_answer=name == answer))
    for stop in reversed(stops):
        stop.on_road |= stop.is_answer
        for need in stop.needs:
            need.on_road |= stop.on_road
    _lay_lines(stops)
    return stops


def _lay_lines(stops: list[Stop]) -> None:
    """The road has the first lane. Any other stop branches off the last one that it needs."""
    road = [stop for stop in stops if stop.on_road]
    for before, stop in zip(road, road[1:], strict=False):
        stop.reached_from = before
    road_rows = range(stops.index(road[0]), stops.index(road[-1]) + 1) if road else range(0)
    taken = {(0, row) for row in road_rows}
    for row, stop in enumerate(stops):
        if stop.on_road:
            continue
        source = stop.reached_from = stop.needs[-1] if stop.needs else None
        rows = range(stops.index(source) + 1 if source else row, row + 1)
        lanes = count(source.lane if source else 0)
        stop.lane = next(lane for lane in lanes if all((lane, r) not in taken for r in rows))
        taken |= {(stop.lane, r) for r in rows}


class CourseMap(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # it shows what is on other pages
        try:
            statement = tomllib.loads("\n".join(self.content))
            chapters, answer = statement["chapters"], statement["answer"]
        except (tomllib.TOMLDecodeError, KeyError) as error:
            raise self.error(f"The map needs `answer` and `chapters`, in TOML: {error}") from None
        named = {answer}.union(*(entry.get("needs", []) for entry in chapters.values()))
        if unknown := sorted(named - set(chapters)):
            raise self.error(f"The map has no entry for {', '.join(unknown)}.")
        return [course_map(chapters=chapters, answer=answer)]


def _drawn(app: Sphinx, stops: list[Stop], docname: str) -> nodes.Node:
    html = TEMPLATES.get_template("map.html").render(
        stops=stops,
        address=lambda page: app.builder.get_relative_uri(docname, page.docname),
        exercises=lambda page: [entry.name for entry in exercises_on(app.env, page.docname)],
    )
    return nodes.raw("", html, format="html")


def _printed(app: Sphinx, stops: list[Stop], docname: str) -> nodes.Node:
    """The map on paper."""
    lines = nodes.container()
    for stop in stops:
        heading = stop.page.heading
        name = nodes.strong("", f"{heading}." if heading[-1].isalnum() else heading)
        role = "The answer." if stop.is_answer else "On the shortest road." if stop.on_road else ""
        words = " ".join(filter(None, ["", stop.asks, stop.builds_on, role]))
        link = make_refnode(app.builder, docname, stop.page.docname, None, name)
        lines += nodes.paragraph("", "", link, nodes.Text(f" {words}"))
    return lines


def draw_maps(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for place in list(doctree.findall(course_map)):
        parts = contents.parts(app.env)
        for part in parts:
            part.pages[:] = [
                page
                for page in part.pages
                if page.number
                or _stem(page) in place["chapters"]
                or contents.is_lesson(app.env, page.docname)
            ]
        stops = stops_of(parts, place["chapters"], place["answer"])
        show = _drawn if app.builder.format == "html" else _printed
        place.replace_self(show(app, stops, docname))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("course-map", CourseMap)
    app.connect("doctree-resolved", draw_maps)
    return {"parallel_read_safe": True}
