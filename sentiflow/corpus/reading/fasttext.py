"""fastText lines: `__label__positive Loved it`."""

import re
from collections.abc import Iterator

from sentiflow.corpus.reading.decoding import read_lines
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Row, Table, Unreadable, in_chunks

_LABEL = re.compile(r"__label__(\S*)")
# fastText itself takes a label anywhere in the line.
_LABEL_WITH_SPACE = re.compile(r"^\s*__label__\S*\s*|\s+__label__\S*")
_FREE_STANDING_LABEL = re.compile(r"(?<!\S)__label__[^\s,;|]+(?!\S)")


def is_fasttext(start: str) -> bool:
    lines = [line for line in start.split("\n") if line.strip()]
    labelled = [line for line in lines if _FREE_STANDING_LABEL.search(line)]
    return bool(labelled) and 2 * len(labelled) >= len(lines)


def read_fasttext(source: Source) -> Iterator[Table]:
    records = (_parse(number, line) for number, line in read_lines(source) if line.strip())
    return in_chunks(source.name, ("text", "label"), records)


def _parse(number: int, line: str) -> Row | Unreadable:
    line = line.removesuffix("\n")
    labels = _LABEL.findall(line) or [""]
    if len(labels) > 1:
        return Unreadable(number, "more than one label", line)
    return Row(number, (_LABEL_WITH_SPACE.sub("", line), labels[0]))
