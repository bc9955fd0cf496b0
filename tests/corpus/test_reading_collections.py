import shutil
import zipfile
from pathlib import Path

import pytest

from sentiflow.corpus.reading import read_table
from sentiflow.errors import SentiflowError

IMDB = {
    "README": "Large Movie Review Dataset",
    "imdb.vocab": "the\nand\n",
    "imdbEr.txt": "0.04\n0.2\n",
    "test/neg/0_2.txt": "Dull, long",
    "test/pos/0_10.txt": "Très bon\n",
    "train/labeledBow.feat": "9 0:9 1:1",
    "train/urls_pos.txt": "http://www.imdb.com/title/tt0453418/usercomments",
    "train/neg/10_3.txt": "Worse",
    "train/neg/2_1.txt": "Bad.\nVery bad.",
    "train/neg/.DS_Store": "\0",
    "train/pos/1_7.txt": "Good",
    "train/unsup/0_0.txt": "Unrated",
    "__MACOSX/train/pos/._1_7.txt": "\0",
}


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        for name, content in files.items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return tmp_path / "data"

    return folder


def with_sides(table):
    return table.cells.with_columns(table.origin["given_side"]).rows()


def test_class_folders_with_a_text_in_each_file(folder):
    table = read_table(folder(IMDB))
    assert table.cells.columns == ["text", "label", "rating"]
    assert with_sides(table) == [
        ("Dull, long", "neg", "2", "test"),
        ("Très bon", "pos", "10", "test"),
        ("Bad.\nVery bad.", "neg", "1", "train"),
        ("Worse", "neg", "3", "train"),
        ("Good", "pos", "7", "train"),
        ("Unrated", "", "0", "train"),
    ]
    assert table.origin.row(0) == ("data/test/neg/0_2.txt", 1, "test")


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_reads_as_its_folder_does(folder, tmp_path, kind):
    unpacked = read_table(folder(IMDB))
    packed = read_table(Path(shutil.make_archive(tmp_path / "packed", kind, tmp_path, "data")))
    assert packed.cells.equals(unpacked.cells)
    assert packed.origin.equals(unpacked.origin)


def test_one_side_passed_alone_is_not_a_split(folder):
    assert read_table(folder(IMDB) / "train").origin["given_side"].to_list() == [None] * 4


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [("angry/all.txt", "glad/all.txt", ("angry", "glad")), ("neg.txt", "pos.txt", ("neg", "pos"))],
)
def test_classes_with_a_text_on_each_line(folder, first, second, labels):
    table = read_table(folder({first: "Bad, slow\n\nAwful\n", second: "Good"}))
    assert table.cells.rows() == [
        ("Bad, slow", labels[0]),
        ("Awful", labels[0]),
        ("Good", labels[1]),
    ]
    assert table.origin["line"].to_list() == [1, 3, 1]


def test_a_batch_of_one_class(folder):
    table = read_table(folder({"neg/a.txt": "Bad", "neg/test.txt": "Awful"}))
    assert with_sides(table) == [("Bad", "neg", None), ("Awful", "neg", None)]


def test_a_file_that_is_no_text_is_reported_in_a_class_folder(folder):
    table = read_table(folder({"neg/a.txt": "Bad", "pos/b.txt": "Good", "pos/c.docx": "PK"}))
    assert table.cells.height == 2
    assert table.unreadable.rows() == [("data/pos/c.docx", 1, "not a text file", "")]


def test_tables_whose_names_give_a_split(folder):
    files = {
        "README.txt": "About these files",
        "sst_dev.csv": "Label,Text\n0,Bad\n",
        "test2024.jsonl": '{"text": "Fine", "label": 1}',
        "train/part-1.csv": "text,label\nGood,1\n",
    }
    assert with_sides(read_table(folder(files))) == [
        ("0", "Bad", "validation"),
        ("1", "Fine", "test"),
        ("1", "Good", "train"),
    ]


def test_tables_in_folders_are_joined_and_the_folders_are_not_classes(folder):
    files = {"2024/latest.txt": "Good\t1\nBad\t0\n", "2025/test_run.txt": "Yes\t1\nNo\t0\n"}
    assert with_sides(read_table(folder(files))) == [
        ("Good", "1", None),
        ("Bad", "0", None),
        ("Yes", "1", None),
        ("No", "0", None),
    ]


def test_notes_beside_a_table_are_not_classes(folder):
    files = {"a.csv": "text,label\nGood,1\n", "docs/notes.md": "Hello", "src/Makefile": "all:"}
    assert read_table(folder(files)).cells.rows() == [("Good", "1")]


def test_tables_with_different_columns_are_refused(folder):
    files = {"a.csv": "text,label\nGood,1\n", "b.csv": "review,stars\nBad,1\n"}
    with pytest.raises(SentiflowError, match=r"data/b.csv: its columns .* not those of data/a.csv"):
        read_table(folder(files))


def test_a_folder_without_reviews_is_refused(folder):
    with pytest.raises(SentiflowError, match="neither class folders nor files"):
        read_table(folder({"logo.png": "x"}))


def test_a_zip_that_expands_too_far_is_refused(tmp_path):
    path = tmp_path / "bomb.zip"
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("reviews.csv", "w") as member:
        member.writelines([bytes(2**20)] * 257)
    with pytest.raises(SentiflowError, match="expands to more than 256 MB"):
        read_table(path)
