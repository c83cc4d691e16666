"""Write a reader's own copy of the course."""

import shutil
from pathlib import Path

from .._course import COURSE


def copy_course(folder: Path) -> None:
    """Copy the chapters and the book's settings into a folder that is new or empty."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} already holds something. Name a new or empty folder.")
    chapters = [file for file in (COURSE / "chapters").iterdir() if file.is_file()]
    (folder / "chapters").mkdir(parents=True)
    for file in [COURSE / "_config.yml", COURSE / "_toc.yml", *chapters]:
        # Contents only: an installed file may be read-only, and the reader's must not be.
        shutil.copyfile(file, folder / file.relative_to(COURSE))
