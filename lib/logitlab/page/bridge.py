"""Calls from the page's scripts: values in, a function of the package, values out."""

import dataclasses
import gzip
import pkgutil
import sys
import traceback
from collections.abc import Callable, Collection, Mapping
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

import numpy as np
from js import Object
from pyodide.ffi import JsProxy, jsnull, to_js


def call(name: str, arguments: JsProxy, emit: Callable[[Any], None] | None) -> JsProxy:
    """Return {value} or {error}. With `emit`, the function's first argument is a way to report."""
    try:
        reporter = [lambda event: emit(_for_page(event))] if emit else []
        value = pkgutil.resolve_name(name)(*reporter, *_from_page(arguments.to_py()))
        return _for_page({"value": value})
    except BaseException as error:
        details = {"type": type(error).__name__, "message": str(error)}
        return _for_page({"error": details | {"traceback": traceback.format_exc()}})


def _from_page(value: Any) -> Any:
    if isinstance(value, memoryview):
        return np.asarray(value)
    if isinstance(value, list):
        return [_from_page(item) for item in value]
    if isinstance(value, dict):
        return {key: _from_page(item) for key, item in value.items()}
    return None if value is jsnull else value


def _for_page(value: Any) -> JsProxy:
    return to_js(_plain(value), dict_converter=Object.fromEntries, create_pyproxies=False)


def _plain(value: Any) -> Any:
    """The same value, made only of what a worker can post to its page."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if value is None:
        return jsnull
    if isinstance(value, bool | int | float | str | bytes):
        return value
    if isinstance(value, np.ndarray):
        return _flat(value)
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    raise TypeError(f"A {type(value).__name__} cannot be sent to the page.")


def _flat(array: np.ndarray) -> Any:
    if array.dtype.kind not in "biuf":
        return _plain(array.ravel().tolist())
    if array.dtype == bool:
        array = array.astype(np.uint8)
    elif array.dtype.kind in "iu" and array.itemsize == 8:  # JavaScript would make BigInts of them
        narrow = array.astype(np.int32)
        array = narrow if np.array_equal(narrow, array) else array.astype(float)
    return np.ascontiguousarray(array).ravel()


class _OnFirstImport:
    """Finds a package that has not been downloaded yet, by downloading it."""

    def __init__(self, names: Collection[str], download: Callable[[str], JsProxy | None]) -> None:
        self.names, self.download = names, download

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.names:
            return None
        content = self.download(name)
        if content is None:
            raise ConnectionError(f"{name} could not be downloaded. Check the connection.")
        archive = Path("/lib", f"{name}.zip")
        archive.write_bytes(gzip.decompress(content.to_bytes()))
        sys.path.append(str(archive))
        return PathFinder.find_spec(name)


def import_on_demand(names: JsProxy, download: Callable[[str], JsProxy | None]) -> None:
    sys.meta_path.append(_OnFirstImport(names.to_py(), download))
