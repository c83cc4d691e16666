"""The `logitlab` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from .classroom import commands as classroom

LAB_EXTRA = 'the extra "lab": install logitlab again, with [lab] after its name or path.'


def _store(arguments: argparse.Namespace) -> None:
    from .notebooks.store import store

    for path in arguments.notebooks or _every_notebook():
        remark = "" if store(path) else ", but not its results, since no _toc.yml lists it"
        print(f"Stored {path}{remark}")


def _every_notebook() -> list[Path]:
    """In the order of the contents, so that a result is stored before it is cited."""
    from .notebooks.contents import read_contents

    paths = {path.stem: path for path in sorted(Path("chapters").glob("*.ipynb"))}
    if not paths:
        raise ValueError("No notebooks in chapters/. Run this at the top of the course's folder.")
    listed = read_contents(Path()).stems if Path("_toc.yml").exists() else []
    return [paths[stem] for stem in dict.fromkeys([*listed, *paths]) if stem in paths]


def _new(arguments: argparse.Namespace) -> None:
    from .notebooks.course import copy_course

    folder = arguments.folder
    copy_course(folder)
    print(f"The course is in {folder}.")
    print(f"  Work in it:      jupyter lab {folder / 'chapters'}")
    print(f"  Build the site:  jupyter-book build {folder}")
    print(f"  Open the site:   logitlab serve {folder}")
    if not find_spec("jupyter_book"):
        print(f"These need {LAB_EXTRA}")


def _setup(arguments: argparse.Namespace) -> None:
    from . import third_party

    third_party.static()
    third_party.python_parts()
    print("Set up. Building the site and marking now need no network.")


def _serve(arguments: argparse.Namespace) -> None:
    from .site.serving import serve

    serve(arguments.folder, arguments.port)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="logitlab", description="Tools for the course From Logits to Maximum Entropy."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    new = commands.add_parser("new", help="write your own copy of the course")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    new.set_defaults(run=_new)
    store = commands.add_parser("store", help="run chapters and store their outputs and results")
    store.add_argument("notebooks", nargs="*", type=Path, help="default: chapters/*.ipynb")
    store.set_defaults(run=_store)
    setup = commands.add_parser("setup", help="fetch the JavaScript and WebAssembly, once")
    setup.set_defaults(run=_setup)
    serve = commands.add_parser("serve", help="serve a built site to this machine")
    serve.add_argument(
        "folder", nargs="?", type=Path, default=Path(), help="the course or its site"
    )
    serve.add_argument("--port", type=int, help="default: 8000, or the next that is free")
    serve.set_defaults(run=_serve)
    classroom.add_to(commands)

    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        print(f"logitlab: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"logitlab: {error}. This command needs {LAB_EXTRA}", file=sys.stderr)
        return 1
    return 0
