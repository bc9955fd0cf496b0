"""`sentiflow predict --input`, called in this process."""

import csv
import datetime
import json
import logging
import zipfile

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal
from samples import reviews
from serving import save, trained

from sentiflow import SentiflowError
from sentiflow.cli import sentiflow
from sentiflow.corpus.limits import MAX_LINE_CHARACTERS
from sentiflow.corpus.reading import read_table
from sentiflow.scoring.file_scoring import Job, score_file, this_machine
from sentiflow.workspace import Workspace

TYPED = pl.DataFrame(
    {
        "id": ["007", "1e5", "12345678901234567890", "-3", "NA"],
        "review": ['great, "lovely"\nand superb', "", "awful 😀", "@shop broken", "<r>a & b</r>"],
        "note": ["", " spaced ", "2024-01-02", "TRUE", "- quiet"],
    }
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    save(trained(), Workspace(tmp_path).classifier("nblr"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def predict(*arguments, stdin=None):
    call = ["predict", "--model", "nblr", *arguments]
    return CliRunner().invoke(sentiflow, call, input=stdin, catch_exceptions=False)


def convert(source, output, *more):
    return json.loads(predict("--input", source, "--output", output, "--json", *more).stdout)


def rows_of(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_every_format_keeps_the_cells_as_typed(folder, suffix):
    TYPED.write_csv("in.csv")
    assert convert("in.csv", f"out.{suffix}")["rows"] == TYPED.height
    out = read_table(folder / f"out.{suffix}").cells
    assert out.columns == [*TYPED.columns, "prediction", "confidence", "unsure"]
    assert_frame_equal(out[TYPED.columns], TYPED)
    expected = trained().predict(TYPED["review"])
    assert out["prediction"].to_list() == expected.labels
    assert out["confidence"].cast(float).to_list() == pytest.approx(expected.confidences, abs=1e-6)


def test_many_pieces_of_parquet_keep_their_order_and_types():
    table = reviews(70_000, noise=0.3).with_columns(
        id=pl.int_range(pl.len()),
        day=datetime.date(2024, 1, 2),
        tags=pl.when(pl.col("label") == "positive").then(pl.concat_list("label")),
    )
    table.write_parquet("in.parquet", row_group_size=9_999)
    convert("in.parquet", "out.parquet")
    out = pl.read_parquet("out.parquet")
    assert_frame_equal(out[table.columns], table)
    assert out["prediction"].to_list() == trained().predict(table["text"]).labels


def test_json_lines_keep_their_own_spelling(folder):
    lines = ['{"id": 7, "text": "great", "by": {"age": 1.50}}', "{oops", '{"text": null}', "{}"]
    (folder / "in.jsonl").write_text("\n\n".join(lines))
    convert("in.jsonl", "out.jsonl")
    out = (folder / "out.jsonl").read_text().splitlines()
    assert out[0].startswith(lines[0][:-1])
    first, broken, missing, empty = map(json.loads, out)
    assert (first["prediction"], missing["text"]) == ("positive", None)
    assert (broken["text"], broken["prediction"]) == ("{oops", None)
    assert empty["unsure"]


@pytest.mark.parametrize(
    "document",
    ['{"reviews": [{"text": "great"}, {"text": "awful"}]}', '{"text": ["great", "awful"]}'],
)
def test_a_json_document_on_one_line_is_not_taken_for_a_record(folder, document):
    (folder / "in.json").write_text(document)
    convert("in.json", "out.jsonl")
    assert pl.read_ndjson("out.jsonl")["prediction"].to_list() == ["positive", "negative"]


def test_an_unreadable_record_keeps_its_place_and_is_reported():
    done = predict("--input", "-", stdin="id,text\n1,great\nx,y,z,w\n2,awful\n3,lovely\n")
    rows = rows_of(done.stdout)
    assert [row["prediction"] for row in rows] == ["positive", "", "negative", "positive"]
    assert rows[1]["text"] == "x | y | z | w"
    assert "line 3" in done.stderr


@pytest.mark.parametrize("rows", [1, 7_000])
def test_blank_rows_of_a_single_column_are_rows(folder, rows):
    texts = ["", "great\n\nand lovely", "", "awful", "superb", "broken", ""] * rows
    pl.DataFrame({"text": texts}).write_csv("in.csv")
    convert("in.csv", "out.parquet")
    assert pl.read_parquet("out.parquet")["text"].to_list() == texts


def test_standard_input_may_be_one_text_a_line():
    rows = rows_of(predict("--input", "-", stdin="It was great\n\nawful, and broken\n").stdout)
    assert [row["column_1"] for row in rows] == ["It was great", "", "awful, and broken"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_a_file_without_rows_gives_a_file_without_rows(folder, suffix):
    (folder / "in.csv").write_text("id,text\n")
    assert convert("in.csv", f"out.{suffix}")["rows"] == 0
    assert (folder / f"out.{suffix}").exists()


def test_formulas_stay_text_in_files_for_a_spreadsheet(folder):
    formulas = ["=1+1 great", "@SUM(A1) awful", "-2+3|x lovely"]
    pl.DataFrame({"text": formulas, "=A1": "x"}).write_parquet("in.parquet")
    convert("in.parquet", "out.csv")
    out = pl.read_csv("out.csv")
    assert out["text"].to_list() == [f"'{text}" for text in formulas]
    assert out.columns[1] == "'=A1"
    convert("in.parquet", "out.xlsx")
    assert pl.read_excel("out.xlsx")["text"].to_list() == formulas
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")
    assert [row["text"] for row in rows_of(predict("--input", "in.parquet").stdout)] == formulas


@pytest.mark.parametrize("mark", [True, False])
def test_the_byte_order_mark_is_kept_but_never_added(folder, mark):
    TYPED.write_csv("in.csv", include_bom=mark)
    convert("in.csv", "out.csv")
    assert (folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid," if mark else b"id,")


def test_the_files_own_prediction_column_survives_scoring_in_place():
    TYPED.with_columns(Prediction=pl.lit("mine")).write_csv("in.csv")
    assert convert("in.csv", "in.csv")["columns"] == ["prediction_2", "confidence_2", "unsure_2"]
    assert convert("in.csv", "in.csv")["columns"][0] == "prediction_3"
    out = pl.read_csv("in.csv", infer_schema=False).fill_null("")
    assert_frame_equal(out[TYPED.columns], TYPED)
    assert set(out["Prediction"]) == {"mine"}


@pytest.mark.parametrize("name", ["broken.csv", "titled.csv", "book.xlsx"])
def test_the_input_is_not_replaced_by_less(folder, name):
    table = reviews(30).write_csv()
    (folder / "broken.csv").write_text(table + "a,b,c,d\n")
    (folder / "titled.csv").write_text("Export of May\n\n" + table)
    reviews(30).write_excel("book.xlsx")
    before = (folder / name).read_bytes()
    with pytest.raises(SentiflowError, match="would lose"):
        convert(name, f"./{name}")
    assert (folder / name).read_bytes() == before


@pytest.mark.parametrize(
    ("output", "length", "cause"),
    [
        ("out.csv", MAX_LINE_CHARACTERS + 1, "longer than"),
        ("out.xlsx", 40_000, "does not fit"),
        ("out.pdf", 1, "must end in"),
    ],
)
def test_a_failure_leaves_the_earlier_output_and_no_draft(folder, output, length, cause):
    rows = 45_000 if output == "out.csv" else 10
    (folder / "in.csv").write_text(reviews(rows).write_csv() + "x" * length + ",positive\n")
    (folder / output).write_text("earlier")
    with pytest.raises(SentiflowError, match=cause):
        convert("in.csv", output)
    assert (folder / output).read_text() == "earlier"
    assert {path.name for path in folder.iterdir()} == {"data", "in.csv", output}


def test_the_text_column_can_be_named():
    pl.DataFrame({"left": ["so great"], "right": ["so awful"]}).write_parquet("in.parquet")
    with pytest.raises(SentiflowError, match="--text"):
        predict("--input", "in.parquet")
    (row,) = rows_of(predict("--input", "in.parquet", "--text", "right").stdout)
    assert row["prediction"] == "negative"


@pytest.mark.parametrize(
    "call",
    [[], ["text", "--input", "-"], ["text", "--output", "a.csv"], ["--input", "-", "--json"]],
)
def test_options_that_do_not_go_together_are_refused(call):
    assert predict(*call).exit_code == 2


def test_progress_counts_up_to_the_whole_file(folder, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("sentiflow"), "propagate", True)
    reviews(16_000).write_csv("in.csv")
    with caplog.at_level(logging.DEBUG, "sentiflow"), this_machine(trained()) as workers:
        score_file(Workspace(folder), trained(), Job(folder / "in.csv", folder / "o.csv"), workers)
    shown = dict.fromkeys(record.activity.split(" ", 1)[1] for record in caplog.records)
    assert list(shown) == ["50%  8,000 rows", "100%  16,000 rows"]
