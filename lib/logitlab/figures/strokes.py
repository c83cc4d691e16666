"""A chart's strokes and labels as a figure, for notebooks, the built site and print."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..canvas import WIDTH, Panel
from .figure import StillFigure

POINTS_AN_INCH = 72
ALIGNED = {"start": "left", "middle": "center", "end": "right"}


def still_figure(name: str, panels: Sequence[Panel], caption: str, alt: str) -> StillFigure:
    def draw(*axes: Axes) -> None:
        for ax, panel in zip(axes, panels):
            _draw_panel(ax, panel)

    return StillFigure(
        name, draw, caption=caption, alt=alt,
        panels=len(panels), height=panels[0].height / POINTS_AN_INCH,
    )  # fmt: skip


def _draw_panel(ax: Axes, panel: Panel) -> None:
    ax.set(position=(0, 0, 1, 1), xlim=(0, WIDTH), ylim=(panel.height, 0), xticks=[], yticks=[])
    ax.set_axis_off()
    for stroke in panel.strokes:
        path, pen = Path.make_compound_path(*map(Path, stroke.lines)), stroke.pen
        path.should_simplify = False  # or the specks that make dots would go
        patch = PathPatch(
            path, fill=False, snap=False, clip_on=False, color=pen.colour, alpha=pen.opacity,
            linewidth=pen.width, linestyle="--" if pen.dashed else "-",
            capstyle="round" if pen.round else "butt", joinstyle="round",
        )  # fmt: skip
        ax.add_artist(patch)
    for label in panel.labels:
        aligned = ALIGNED[label.anchor]
        ax.text(label.x, label.y, label.text, ha=aligned, fontsize=label.size, parse_math=False)
