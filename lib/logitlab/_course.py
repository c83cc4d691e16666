"""Where the package and the course's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the course inside the package; a checkout has it at the top.
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parents[1]
