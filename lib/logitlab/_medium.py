"""Where a notebook is running: for the book's build, in Colab, or for a reader elsewhere."""

import os
import sys

BOOK_VARIABLE = "LOGITLAB_BOOK"


def for_book() -> bool:
    """True in a kernel started by the build, which parses `text/markdown` outputs as MyST."""
    return os.environ.get(BOOK_VARIABLE) == "1"


def in_colab() -> bool:
    return "google.colab" in sys.modules
