"""The site's form of a figure: the still part once, then a layer of SVG for each setting."""

import io
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from .scene import Scene, Setting
from .style import book_style
from .svg import SLOT, Tidier

Place = tuple[int, float]  # a panel, and a height in its stacking order
Size = tuple[float, float, float]  # a text's width, height and descent


class _Slot(Artist):
    """An empty group, which matplotlib sorts among the still artists as it would a moving one."""

    def __init__(self, number: int, zorder: float) -> None:
        super().__init__()
        self.set(gid=f"{SLOT}{number}", zorder=zorder)

    def draw(self, renderer: RendererBase) -> None:
        renderer.open_group("slot", gid=self.get_gid())
        renderer.close_group("slot")


class _Renderer(RendererSVG):
    """Matplotlib measures a text anew for each renderer, and every layer has one of its own."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Size:
        return _measured(s, prop.copy(), ismath)


@lru_cache(maxsize=4096)
def _measured(text: str, font: FontProperties, is_math: Any) -> Size:
    return text_to_path.get_text_width_height_descent(text, font, is_math)


def draw(panel: Figure, artists: Iterable[Artist]) -> str:
    """An SVG document of the panel's size that holds only these artists."""
    file = io.StringIO()
    renderer = _Renderer(*panel.bbox.size, file, image_dpi=144, metadata=_NO_METADATA)
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return file.getvalue()


_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def draw_setting(
    scene: Scene, setting: Setting, tidiers: list[Tidier]
) -> tuple[dict[Place, str], str]:
    """One setting's moving artists as markup, by their place in the stack, and its readout."""
    stack: dict[Place, list[Artist]] = defaultdict(list)
    with scene.at(setting) as (added, readout):
        for p, artists in enumerate(added):
            for artist in artists:
                stack[p, artist.get_zorder()].append(artist)
        drawn = {(p, z): tidiers[p](draw(scene.panels[p], stack[p, z])) for p, z in stack}
    return drawn, readout


def layers(name: str, scene: Scene) -> dict[str, Any]:
    """Each panel's markup at the opening setting, and what every setting puts in the slots.

    `settings` runs over the controls' positions, the last control fastest. Its rows hold
    indices into `pieces`: one for each slot, then one for the readout.
    """
    tidiers = [Tidier(f"{name}-{p}-") for p in range(len(scene.panels))]
    grid = scene.settings()
    with book_style():
        drawn = [draw_setting(scene, setting, tidiers) for setting in grid]
        places = sorted({place for markup, _ in drawn for place in markup})
        slots = [scene.axes[p].add_artist(_Slot(n, z)) for n, (p, z) in enumerate(places)]
        stills = [
            tidy(draw(panel, [*panel.axes, *panel.legends]))
            for tidy, panel in zip(tidiers, scene.panels)
        ]
        for slot in slots:
            slot.remove()

    opening, readout = drawn[grid.index(scene.start)]
    for n, (p, z) in enumerate(places):
        filled = f'<g data-slot="{n}">{opening.get((p, z), "")}</g>'
        stills[p] = stills[p].replace(f'<g data-slot="{n}" />', filled)

    pieces: dict[str, int] = {}
    rows = [[markup.get(place, "") for place in places] + [text] for markup, text in drawn]
    settings = [[pieces.setdefault(piece, len(pieces)) for piece in row] for row in rows]
    for axis, control in enumerate(scene.controls.values()):
        rest = [setting[:axis] + setting[axis + 1 :] for setting in grid]
        if len({(others, *row[:-1]) for others, row in zip(rest, settings)}) == len(set(rest)):
            raise ValueError(f"The control {control.label!r} never changes the figure {name!r}.")
    return {
        "panels": [tidy.definitions() + still for tidy, still in zip(tidiers, stills)],
        "size": [round(float(side), 1) for side in scene.panels[0].bbox.size],
        "readout": readout,
        "longest_readout": max(len(text) for _, text in drawn),
        "pieces": list(pieces),
        "settings": settings,
    }
