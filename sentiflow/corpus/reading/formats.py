"""Which reader a file needs. Its content decides, since names often mislead."""

import re
from collections.abc import Iterator

from sentiflow.corpus.reading.decoding import read_text
from sentiflow.corpus.reading.delimited import read_delimited
from sentiflow.corpus.reading.fasttext import is_fasttext, read_fasttext
from sentiflow.corpus.reading.json_records import is_json, read_json
from sentiflow.corpus.reading.parquet import read_parquet
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Table
from sentiflow.corpus.reading.workbook import is_workbook, read_workbook
from sentiflow.errors import SentiflowError

TABLE_SUFFIXES = frozenset(
    {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls"}
)

_START_CHARACTERS = 4_096
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|table)\b|\{\\rtf|%PDF-", re.IGNORECASE)


def read_file(source: Source) -> Iterator[Table]:
    if source.read(5) == b"PAR1\x15" or source.suffix == ".parquet":
        return read_parquet(source)
    if is_workbook(source):
        return read_workbook(source)
    start = read_text(source, _START_CHARACTERS).lstrip()
    if _MARKUP.match(start):
        raise SentiflowError("it is a web page or a document, not a table; export it as CSV")
    if is_json(start) or (start and source.suffix in _JSON_SUFFIXES):
        return read_json(source)
    if is_fasttext(start):
        return read_fasttext(source)
    return read_delimited(source)
