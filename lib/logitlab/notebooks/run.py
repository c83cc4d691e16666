"""Execute notebooks, each in a fresh kernel."""

import os
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from sphinx.util.console import strip_escape_sequences

from .._medium import BOOK_VARIABLE

CELL_SECONDS = 600


def execute(notebook: NotebookNode, path: Path, for_book: bool = False) -> None:
    """Fill in the notebook's outputs. A failing cell is a ValueError that quotes its error."""
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": path.parent}},
    )
    # The chapters' arrays are small: more BLAS threads only fight over the cores.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    try:
        client.execute(env=os.environ | threads | {BOOK_VARIABLE: str(int(for_book))})
    except CellExecutionError as error:
        raise ValueError(f"{path.name} failed. {strip_escape_sequences(str(error))}") from None
