import bz2
import datetime
import gzip
import io
import json
import lzma
import os
import threading

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from sentiflow.corpus.limits import MAX_JSON_DEPTH, MAX_LINE_CHARACTERS
from sentiflow.corpus.reading import read_chunks, read_table
from sentiflow.corpus.reading.table import CHUNK_ROWS
from sentiflow.errors import SentiflowError

RECORDS = [{"text": "Très bon, merci", "label": 1}, {"text": "NA", "label": 0}]
ROWS = [("Très bon, merci", "1"), ("NA", "0")]


@pytest.fixture
def save(tmp_path):
    def save(content, name="reviews"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def as_json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def as_fasttext(records):
    return "".join(f"__label__{r['label']} {r['text']}\n" for r in records).encode()


def as_csv(records):
    return pl.DataFrame(records).write_csv().encode()


def as_parquet(records):
    file = io.BytesIO()
    pl.DataFrame(records).write_parquet(file)
    return file.getvalue()


def as_workbook(records):
    return workbook(Sheet1=[list(records[0]), *(list(record.values()) for record in records)])


def workbook(corner=(0, 0), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("write", [as_csv, as_json_lines, as_fasttext, as_parquet, as_workbook])
def test_a_format_is_known_by_its_content(save, write, pack):
    cells = read_table(save(pack(write(RECORDS)))).cells
    assert (cells.columns, cells.rows()) == (["text", "label"], ROWS)


@pytest.mark.parametrize("write", [as_csv, as_json_lines, as_fasttext, as_parquet])
def test_a_long_file_comes_in_chunks(save, write):
    records = [{"text": f"Review {n}", "label": n % 2} for n in range(CHUNK_ROWS + 1)]
    first, last = read_chunks(save(write(records)))
    assert first.cells.height == first.origin.height == CHUNK_ROWS
    assert last.cells.to_dicts() == [{"text": f"Review {CHUNK_ROWS}", "label": "0"}]


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[as_csv(RECORDS)], daemon=True).start()
    assert read_table(pipe).cells.rows() == ROWS


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        [["text", "label"], *ROWS],
        {"count": 2, "result": {"reviews": RECORDS}},
        pl.DataFrame(RECORDS).to_dict(as_series=False),
    ],
)
def test_json_documents(save, document, indent):
    assert read_table(save(json.dumps(document, indent=indent), "a.jsonl")).cells.rows() == ROWS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "values"])
def test_json_as_pandas_saves_it(save, orient):
    cells = read_table(save(pd.DataFrame(RECORDS).to_json(orient=orient))).cells
    assert [row[-2:] for row in cells.rows()] == ROWS


def test_json_lines_may_differ_and_be_broken(save):
    lines = ['{"text": "Cut \\ud83d"}', '{"text": "Torn', "", '{"by": {"id": 7}, "tags": [1]}']
    table = read_table(save("\n".join(lines)))
    assert table.cells.columns == ["text", "by.id", "tags"]
    assert table.cells.rows() == [("Cut \ufffd", "", ""), ("", "7", "[1]")]
    assert table.origin["line"].to_list() == [1, 4]
    assert table.unreadable.rows() == [("reviews", 2, "not valid JSON", '{"text": "Torn')]


def test_fasttext_lines_have_one_label_anywhere(save):
    table = read_table(save("__label__a\tOne\nTwo __label__b\nThree\n__label__a __label__b Four"))
    assert table.cells.rows() == [("One", "a"), ("Two", "b"), ("Three", "")]
    assert table.unreadable.select("line", "reason").rows() == [(4, "more than one label")]


def test_parquet_values_become_strings(save):
    record = {"text": None, "day": datetime.date(2024, 3, 1), "votes": [1, 2], "stars": 4.5}
    assert read_table(save(as_parquet([record]))).cells.rows() == [
        ("", "2024-03-01", "[1, 2]", "4.5")
    ]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(save):
    rows = [["March"], [], ["id", "text", "label"], ["007", "Good", 1], [], [8, "Bad", 0.0]]
    table = read_table(save(workbook((2, 1), Notes=[["Made by Ana"]], Empty=[], Data=rows)))
    assert table.cells.rows() == [("007", "Good", "1"), ("8", "Bad", "0")]
    assert table.origin["line"].to_list() == [6, 8]


def test_sheets_with_the_same_columns_are_joined(save):
    header = ["text", "label"]
    table = read_table(save(workbook(May=[header, ROWS[0]], June=[header, ROWS[1]]), "a.xlsx"))
    assert table.cells.rows() == ROWS
    assert table.origin["file"].to_list() == ["a.xlsx/May", "a.xlsx/June"]


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


def far_flung_workbook():
    return workbook(Data=[["text"], *[[]] * 9_000, [None] * 16_000 + ["stray"]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: gzip.compress(as_csv(RECORDS))[:-9], "damaged or cut off"),
        (lambda: as_workbook(RECORDS)[:-99], "damaged or cut off"),
        (lambda: as_parquet(RECORDS)[:-9], "not a sound Parquet file"),
        (lambda: workbook(A=[["text", "label"]], B=[["review", "stars"]]), "different columns"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor"),
        (lambda: "<!DOCTYPE html><p>Please sign in", "web page"),
        (lambda: '[{"text": "Torn', "not valid JSON"),
        (lambda: json.dumps({"train": RECORDS, "test": RECORDS}), r"lists .*\(train, test\)"),
        (lambda: f"[{nested(MAX_JSON_DEPTH + 1)}]", "nested more than 32 levels"),
        (lambda: nested(100_000), "nested more than 32 levels"),
        (lambda: "a" * (MAX_LINE_CHARACTERS + 1), "line 1 is longer than"),
        (lambda: ("a," * 3_000 + "a\n") * 2, "more than 2,000 columns"),
        (lambda: gzip.compress(b"a,1\n" * 2**18) * 300, "expands to more than 256 MB"),
        (far_flung_workbook, "spans more than"),
    ],
)
def test_an_unreadable_file_gives_one_line_with_the_cause(save, content, cause):
    with pytest.raises(SentiflowError, match=rf"\ACannot read reviews: .*{cause}.*\Z"):
        read_table(save(content()))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SentiflowError, match=r"Cannot read gone.csv: No such file"):
        read_table(tmp_path / "gone.csv")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    texts=st.lists(st.text(), min_size=1, max_size=8),
    write=st.sampled_from([as_json_lines, as_parquet, lambda rows: json.dumps(rows).encode()]),
)
def test_any_text_is_read_back(tmp_path_factory, texts, write):
    records = [{"text": text, "label": "1"} for text in texts]
    path = tmp_path_factory.getbasetemp() / "round-trip"
    path.write_bytes(write(records))
    assert read_table(path).cells.to_dicts() == records
