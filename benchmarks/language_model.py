"""Train chapter 15's final network by its cells and by its PyTorch listing, and compare the two.

Run it in an environment that has NumPy and PyTorch, which the course itself does not need:

    PYTHONPATH=lib python benchmarks/language_model.py
"""

import json
import re
import time
from pathlib import Path
from typing import Any

import numpy as np

CHAPTER = Path(__file__).parents[1] / "chapters" / "15-language-model.ipynb"
TRAINING = "final = descend("


def timed(name: str, source: str, names: dict[str, Any]) -> None:
    began = time.process_time()
    exec(source, names)
    print(f"{name}: {time.process_time() - began:.1f} CPU seconds")


def main() -> None:
    import torch

    torch.set_num_threads(1)
    cells = json.loads(CHAPTER.read_text(encoding="utf-8"))["cells"]
    sources = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    tagged = [bool(cell["metadata"].get("tags")) for cell in cells]
    visible = [text for (kind, text), tags in zip(sources, tagged) if kind == "code" and not tags]
    prose = "\n".join(text for kind, text in sources if kind == "markdown")
    (listing,) = re.findall(r"```python\n(.*?)```", prose, flags=re.DOTALL)

    names: dict[str, Any] = {}
    for source in visible:
        if TRAINING in source:
            timed("logitlab", source, names)
            break
        exec(source, names)
    torch.optim.Adam([torch.zeros(1)])  # its first use imports much, which is not training
    timed(f"PyTorch {torch.__version__}", listing, names)

    ours, theirs = names["final"], [names[name].detach().numpy() for name in "UVc"]
    gap = max(np.abs(a - b).max() for a, b in zip(ours, theirs))
    print(f"largest difference in a weight: {gap:.1e}")
    for name, weights in ("logitlab", ours), ("PyTorch", theirs):
        bits = names["loss"](weights, names["test"]) / np.log(2)
        print(f"{name}, on the last tenth: {bits:.12f} bits a character")


if __name__ == "__main__":
    main()
