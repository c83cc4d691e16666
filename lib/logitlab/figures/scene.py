"""A figure's panels, with the still part drawn once and the moving part on demand."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .controls import Control
from .style import PANEL_WIDTH, book_style

Setting = Sequence[int]  # one position for each control


class Scene:
    """Each panel is a matplotlib figure of its own, so that panels can stack on a phone."""

    def __init__(
        self,
        still: Callable[..., object],
        moving: Callable[..., str | None],
        controls: Mapping[str, Control],
        panels: int,
        height: float,
    ) -> None:
        self.still, self.moving, self.controls = still, moving, controls
        self.start = tuple(control.start for control in controls.values())
        with book_style():
            # At 72 dots an inch a pixel is an SVG unit.
            self.panels = [
                Figure((PANEL_WIDTH, height), dpi=72, layout="constrained") for _ in range(panels)
            ]
            self.axes = [panel.subplots() for panel in self.panels]
            still(*self.axes)
            for panel, ax in zip(self.panels, self.axes):
                panel.draw_without_rendering()
                panel.set_layout_engine(None)  # with "none", saving would draw everything twice
                ax.set_autoscale_on(False)
                # The limits are fixed now, and measuring a bar takes longer than drawing it.
                vars(ax)["_update_patch_limits"] = lambda patch: None

    def settings(self) -> list[tuple[int, ...]]:
        """Every setting, with the last control changing fastest."""
        return list(product(*(range(len(control.values)) for control in self.controls.values())))

    def values(self, setting: Setting) -> dict[str, Any]:
        return {name: c.values[i] for (name, c), i in zip(self.controls.items(), setting)}

    @contextmanager
    def at(self, setting: Setting) -> Iterator[tuple[list[list[Artist]], str]]:
        """Add the moving part; yield each panel's new artists and the readout; take it away.

        The caller holds `book_style()`, which costs more to enter than a setting does to draw.
        """
        values = self.values(setting)
        before = [set(ax.get_children()) for ax in self.axes]
        frames = [_frame(ax) for ax in self.axes]
        marks = [mark for ax in self.axes for mark in _marks(ax)]
        for mark in marks:
            mark.stale = False
        for ax in self.axes:
            ax.set_prop_cycle(None)

        def added() -> list[list[Artist]]:
            return [
                [artist for artist in ax.get_children() if artist not in old]
                for ax, old in zip(self.axes, before)
            ]

        try:
            try:
                readout = self.moving(*self.axes, **values)
            except Exception as error:
                error.add_note(f"while drawing the setting {values}")
                raise
            kept = all(old <= set(ax.get_children()) for ax, old in zip(self.axes, before))
            if not kept or frames != [*map(_frame, self.axes)] or any(m.stale for m in marks):
                raise ValueError(
                    "The moving part may only add to the axes. Limits, aspect, ticks, labels, "
                    "titles and whatever the still part drew must stay as they are."
                )
            if not isinstance(readout, str | None):
                raise ValueError("The moving part must return a line of text, or nothing.")
            yield added(), readout or ""
        finally:
            for artists in added():
                for artist in artists:
                    artist.remove()

    def pictures(self, setting: Setting, format: str) -> tuple[list[bytes], str]:
        """Each panel as a whole picture ("png" or "pdf"), and the readout."""
        files = [io.BytesIO() for _ in self.panels]
        with book_style(), self.at(setting) as (_, readout):
            for panel, file in zip(self.panels, files):
                panel.savefig(file, format=format, dpi=200)
        return [file.getvalue() for file in files], readout


def _marks(ax: Axes) -> list[Artist]:
    return [*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images]


def _frame(ax: Axes) -> tuple[Any, ...]:
    """What the site draws only once, and a setting therefore cannot change."""
    return (
        ax.get_xlim(),
        ax.get_ylim(),
        ax.get_aspect(),
        ax.axison,
        len(ax.figure.get_children()),
        [ax.get_title(side) for side in ("left", "center", "right")],
        [
            (axis.get_label_text(), axis.get_major_locator(), axis.get_major_formatter())
            for axis in (ax.xaxis, ax.yaxis)
        ],
    )
