"""A derivation as a notebook's output: Markdown for JupyterLab, or a directive for the book."""

import json
import re

from ..._medium import for_book
from ..language.chains import Record
from .labels import caveat_of, label_of
from .presentation import Presentation, Row

MIME = "application/vnd.logitlab.derivation"
REASON_WIDTH = 44


def bundle(record: Record) -> dict[str, str]:
    data = json.dumps(record, ensure_ascii=False)
    in_notebook = markdown(record)  # made in either case, so that a fault shows at once
    plain = {"text/plain": f"<{record['name']}: {label_of(record)}>"}
    if for_book():
        return {"text/markdown": f"````{{derivation}}\n{data}\n````", **plain}
    return {"text/markdown": in_notebook, **plain, MIME: data}


def markdown(record: Record) -> str:
    sheet = Presentation(record)
    in_words = record.get("display", {}).get("key", "")
    blocks = [f"**{record['title']}**", in_words, *sheet.preamble()]
    if "statement" in record:
        blocks += [record["statement"], record.get("reason", "")]
    else:
        rows = sheet.rows()
        gaps = [r" \\[1.2em]" if row.opens else r" \\[0.5em]" for row in rows[1:]] + [""]
        body = "\n".join(_row(row, record) + gap for row, gap in zip(rows, gaps))
        blocks.append(f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$")
    label = label_of(record)
    blocks += [f"*{label[0].upper()}{label[1:]}.*", caveat_of(record)]
    return "\n\n".join(filter(None, blocks))


def _row(row: Row, record: Record) -> str:
    cited = [f"by “{record['cites'][name]['title']}”" for name in row.cites]
    reason = "; ".join(filter(None, [row.reason, *cited, row.mark]))
    formula = f"{row.left} &{row.right}" if row.right else f"& {row.left}"
    return f"{formula} && {_as_tex(reason)}" if reason else formula


def _as_tex(prose: str) -> str:
    """Prose inside a formula, broken into short lines, since TeX will not break it."""
    lines: list[list[str]] = [[]]
    for word in re.findall(r"(?:\$[^$]+\$|\S)+", prose):
        visible = re.sub(r"\\\w+|[${}_^]", "", " ".join([*lines[-1], word]))
        if lines[-1] and len(visible) > REASON_WIDTH:
            lines.append([])
        lines[-1].append(word)
    stack = r" \\ ".join(prose_in_tex(" ".join(line)) for line in lines)
    return rf"{{\small \begin{{array}}{{l}} {stack} \end{{array}}}}"


def prose_in_tex(prose: str) -> str:
    pieces = enumerate(prose.split("$"))
    return "".join(f"{{{piece}}}" if n % 2 else _words(piece) for n, piece in pieces if piece)


def _words(text: str) -> str:
    plain = re.sub(r"[*`{}_^#%&~\\]", "", text.replace("%", " per cent").replace("&", "and"))
    return rf"\text{{{plain}}}"
