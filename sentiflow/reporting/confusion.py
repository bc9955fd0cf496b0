"""A confusion matrix as a shaded table. Unlike a picture, it can show labels in any script."""

from collections.abc import Mapping
from html import escape
from typing import Any

_LONGEST_HEADING = 12


def confusion_table(scorecard: Mapping[str, Any]) -> str:
    labels = [escape(label) for label in scorecard["classes"]]
    headings = labels
    if max(map(len, labels)) > _LONGEST_HEADING:
        headings = [str(number) for number in range(1, len(labels) + 1)]
        labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(
        f"<tr><th>{label}</th>{''.join(_cell(count, sum(counts)) for count in counts)}</tr>"
        for label, counts in zip(labels, scorecard["confusion"], strict=True)
    )
    return (
        '<table class="confusion" cellpadding="8" style="font-family: sans-serif">'
        f"<tr><td>true \\ predicted</td>{head}</tr>{body}</table>"
    )


def _cell(count: int, total: int) -> str:
    shade = 0.6 * count / max(total, 1)
    return f'<td align="right" style="background: rgb(60 120 216 / {shade:.2f})">{count:,}</td>'
