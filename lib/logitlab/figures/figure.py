"""A figure of the book, which shows itself in the form its medium needs."""

import json
import math
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython.display import display

from .._medium import for_book
from .controls import Control, Handle
from .handles import track
from .layers import layers
from .scene import Scene
from .style import PANEL_HEIGHT
from .widgets import PANEL_PIXELS, View

MAX_SETTINGS = 700


class LiveFigure:
    """A still part, and a moving part that is a function of the controls.

    `still(*axes)` draws what never changes, and fixes the limits and labels.
    `moving(*axes, **values)` adds what depends on the controls, and may return a line of
    plain text to show under the picture. `caption` is Markdown; `alt` says in words what
    the picture shows. On the site, `handles` let the reader drag a slider's place in the picture.
    """

    def __init__(
        self,
        name: str,
        still: Callable[..., object],
        moving: Callable[..., str | None],
        controls: Mapping[str, Control],
        *,
        caption: str,
        alt: str,
        handles: Sequence[Handle] = (),
        panels: int = 1,
        height: float = PANEL_HEIGHT,
    ) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
            raise ValueError(f"A figure's name is lower-case words and hyphens, not {name!r}.")
        if not caption.strip() or not alt.strip():
            raise ValueError(f"The figure {name!r} needs both a caption and a text alternative.")
        settings = math.prod(len(control.values) for control in controls.values())
        if settings > MAX_SETTINGS:
            raise ValueError(
                f"The figure {name!r} has {settings} settings, and the limit is {MAX_SETTINGS}. "
                "Give its controls fewer values."
            )
        self.name, self.caption, self.alt = name, " ".join(caption.split()), " ".join(alt.split())
        self.scene = Scene(still, moving, controls, panels, height)
        self.tracks = [track(handle, self.scene) for handle in handles]
        # Drawn now, since IPython would swallow an error raised while displaying.
        if for_book():
            self._outputs = self._for_book()
        else:
            self._outputs = self._for_notebook() + [
                {"text/markdown": f"**Figure.** {self.caption}"}
            ]

    def _for_book(self) -> list[dict[str, Any]]:
        controls = self.scene.controls.values()
        printed = tuple(c.start if c.printed is None else c.printed for c in controls)
        stills, readout = self.scene.pictures(printed, "pdf")
        data = layers(self.name, self.scene) | {
            "caption": self.caption,
            "alt": self.alt,
            "handles": self.tracks,
            "stills": [b64encode(still).decode() for still in stills],
            "controls": [
                {"kind": c.kind, "label": c.label, "texts": c.texts, "start": c.start}
                for c in controls
            ],
        }
        if printed != self.scene.start:
            data["printed"] = (printed, readout)
        return [{"text/markdown": f"```{{book-figure}} {self.name}\n\n{json.dumps(data)}\n```"}]

    def _for_notebook(self) -> list[dict[str, Any]]:
        self.view = View(self.scene, self.alt)
        text = f"[Run this cell for the live figure.] {self.view.readout}".strip()
        # Written out, since Colab's ipywidgets 7 has no method that gives it.
        widget = {"version_major": 2, "version_minor": 0, "model_id": self.view.box.model_id}
        return [{"application/vnd.jupyter.widget-view+json": widget, "text/plain": text}]

    def _ipython_display_(self) -> None:
        for output in self._outputs:
            image = {"width": PANEL_PIXELS, "alt": self.alt}
            display(
                output, raw=True, metadata={"image/png": image} if "image/png" in output else {}
            )


class StillFigure(LiveFigure):
    """A figure with no controls: `draw(*axes)` draws all of it."""

    def __init__(self, name: str, draw: Callable[..., object], **options: Any) -> None:
        super().__init__(name, draw, lambda *axes: None, {}, **options)

    def _for_notebook(self) -> list[dict[str, Any]]:
        pictures, _ = self.scene.pictures((), "png")
        text = "[Run this cell for the figure.]"
        return [{"image/png": b64encode(png).decode(), "text/plain": text} for png in pictures]
