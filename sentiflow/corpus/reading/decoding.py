"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import chardet

from sentiflow.corpus.limits import MAX_LINE_CHARACTERS
from sentiflow.corpus.reading.source import Source
from sentiflow.errors import SentiflowError


@contextmanager
def open_text(source: Source) -> Iterator[IO[str]]:
    """The file as text, with every kind of line end read as a line feed."""
    encoding = _encoding(source)
    try:
        with source.open() as stream:
            yield io.TextIOWrapper(stream, encoding)
    except UnicodeError as error:
        raise SentiflowError(
            f"it starts as {encoding} text but does not go on so; save all of it as UTF-8"
        ) from error


def read_text(source: Source, characters: int = -1) -> str:
    with open_text(source) as text:
        return text.read(characters)


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number and its line feed."""
    with open_text(source) as text:
        lines = iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise SentiflowError(
                    f"line {number} is longer than {MAX_LINE_CHARACTERS:,} characters"
                )
            # Files that were joined end to end each bring their byte-order mark.
            yield number, line.removeprefix("\ufeff")


def _encoding(source: Source) -> str:
    for block in source.blocks():
        # Plain ASCII says nothing of the encoding, however much of it comes first.
        if not block.isascii() or b"\0" in block:
            found = chardet.detect(
                block,
                encoding_era=chardet.EncodingEra.MODERN_WEB,
                max_bytes=len(block),
                prefer_superset=True,
            )
            if found["encoding"] is None:
                raise SentiflowError("it is neither text nor a supported format")
            return found["encoding"]
    return "ascii"
