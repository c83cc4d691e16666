"""A progress bar for long runs.

The amount of work decides, never the clock, so a notebook prints the same on every machine.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

LONG = 5e10  # multiplications: some tens of seconds
CALL = 1e5  # what one trip through a Python loop costs, in the same unit


@contextmanager
def progress(
    unit: str, work: float, total: int | None = None, show: bool | None = None
) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the loss after each round. ``show`` overrules ``work``."""
    if not (work > LONG and find_spec("tqdm") if show is None else show):
        yield lambda loss: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False) as bar:

        def report(loss: float) -> None:
            bar.set_postfix(loss=f"{loss:.6g}", refresh=False)
            bar.update()

        yield report
