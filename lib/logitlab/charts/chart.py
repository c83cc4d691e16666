"""A chart, which shows itself in the page as well as wherever a figure does."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..canvas import WIDTH, Panel


@dataclass(frozen=True, repr=False)
class Chart:
    """Panels of one height. ``caption`` and ``alt`` hold no name from the reader's file."""

    name: str
    panels: Sequence[Panel]
    caption: str
    alt: str

    def __repr__(self) -> str:
        return f"<chart {self.name}>"

    def _repr_chart_(self) -> dict[str, Any]:
        """What the page draws."""
        panels = [
            {"strokes": list(map(asdict, one.strokes)), "labels": list(map(asdict, one.labels))}
            for one in self.panels
        ]
        size = [WIDTH, self.panels[0].height]
        return {"panels": panels, "size": size, "caption": self.caption, "alt": self.alt}

    def as_figure(self) -> Any:
        """The same picture as a ``StillFigure``."""
        from ..figures.strokes import still_figure  # the page has no matplotlib

        return still_figure(self.name, self.panels, self.caption, self.alt)

    def _ipython_display_(self) -> None:
        self.as_figure()._ipython_display_()
