"""Pack the running package as a wheel, whether it runs from a checkout or was itself installed."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipInfo

from wheel.wheelfile import WheelFile

from .._course import COURSE, PACKAGE
from ..symbolic import index

RELEASE = f"logitlab-{metadata.version('logitlab')}"
WHEEL = f"{RELEASE}-py3-none-any.whl"
COURSE_FILES = ("_config.yml", "_toc.yml", "package*.json", "chapters/*.*", "lectures/*.*")
DESCRIPTIONS = ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE")


def entry(name: str) -> ZipInfo:
    """A readable file's place in a zip, with no date, so that equal contents give equal bytes."""
    info = ZipInfo(name)
    info.compress_type, info.external_attr = ZIP_DEFLATED, 0o100644 << 16
    return info


def own_results(course: Path) -> dict[str, bytes]:
    """What a copy of the course adds to the package that it hands to its readers, by path."""
    folder = index.FOLDER.relative_to(PACKAGE.parent).as_posix()
    return {f"{folder}/{name}": content for name, content in index.changed_files(course).items()}


def _contents() -> Iterator[tuple[str, bytes]]:
    for file in sorted(PACKAGE.rglob("*")):
        inside = file.relative_to(PACKAGE)
        is_litter = any(part == "__pycache__" or part[0] == "." for part in inside.parts)
        if file.is_file() and not is_litter and inside.parts[0] != "course":
            yield f"logitlab/{inside.as_posix()}", file.read_bytes()
    for file in sorted(file for pattern in COURSE_FILES for file in COURSE.glob(pattern)):
        if file.is_file():
            yield f"logitlab/course/{file.relative_to(COURSE).as_posix()}", file.read_bytes()
    for name in DESCRIPTIONS:
        text = metadata.distribution("logitlab").read_text(name) or ""
        yield f"{RELEASE}.dist-info/{name}", text.encode()


def write_wheel(folder: Path, course: Path) -> Path:
    with WheelFile(folder / WHEEL, "w") as wheel:
        for name, content in (dict(_contents()) | own_results(course)).items():
            wheel.writestr(entry(name), content)
    return folder / WHEEL
