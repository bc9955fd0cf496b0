import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentiflow.corpus.reading import read_table

ROWS = [
    ("Great phone, works well.", "1"),
    ("The café was awful; never again", "0"),
    ('He said "wow" and bought two', "1"),
    ("NA", "0"),
    ("It’s fine.\nFor the price, anyway", "1"),
    ("null", "0"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="reviews.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return read_table(tmp_path / name)

    return read


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("header", [[], [("text", "label")]])
def test_any_separator_and_line_end(read, separator, line_end, header):
    content = as_csv(header + ROWS, delimiter=separator, lineterminator="\n")
    table = read(content.replace("\n", line_end))
    assert table.cells.rows() == ROWS
    assert table.cells.columns == (["text", "label"] if header else ["column_1", "column_2"])
    assert table.origin["line"].to_list() == [n + len(header) for n in (1, 2, 3, 4, 5, 7)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_western_encodings(read, encoding):
    assert read(as_csv(ROWS), encoding=encoding).cells.rows() == ROWS


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("gbk", ["很快，好吃，味道足，量大", "送餐太慢了，饭菜都凉了"]),
        ("cp1251", ["Очень хороший телефон", "Сломался через неделю"]),
        ("cp932", ["とても良い商品でした", "すぐに壊れてしまいました"]),
    ],
)
def test_other_scripts(read, encoding, texts):
    rows = list(zip(texts, "10", strict=True))
    assert read(as_csv(rows), encoding=encoding).cells.rows() == rows


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    content = f"{'Plain words ' * 100},1\n" * 2_000 + "The café wasn’t open,0\n"
    assert read(content, encoding=encoding).cells.row(-1) == ("The café wasn’t open", "0")


@pytest.mark.parametrize(
    "above", ["March reviews\n\n", "March reviews,\n,\n", "sep=,\n", "Exported by,Ana\n"]
)
def test_a_title_above_the_header_is_no_row(read, above):
    table = read(above + as_csv([("text", "label"), *ROWS]))
    assert (table.cells.rows(), table.unreadable.height) == (ROWS, 0)


@pytest.mark.parametrize(
    "header", [("Meinung", "Urteil"), ("What did you think of it?", "Would you buy it again?")]
)
def test_a_header_may_use_any_words(read, header):
    assert read(as_csv([header, *ROWS])).cells.columns == list(header)


def test_a_first_row_with_a_rare_label_is_no_header(read):
    rows = [("It is all right, I suppose.", "meh"), *[("Yes", "happy"), ("No", "sad")] * 3]
    assert read(as_csv(rows)).cells.rows() == rows


@pytest.mark.parametrize("label", ["", "n/a", "unsure"])
def test_a_first_row_with_an_odd_label_is_no_header(read, label):
    rows = [("It is all right, I suppose.", label), *ROWS]
    assert read(as_csv(rows)).cells.rows() == rows


def test_columns_numbered_by_pandas(read):
    assert read(as_csv([(0, 1), *ROWS])).cells.rows() == ROWS


def test_quotes_escaped_by_a_database(read):
    table = read('"text","label"\n"He said \\"wow\\", twice","1"\n"Bad","0"\n')
    assert table.cells.rows() == [('He said "wow", twice', "1"), ("Bad", "0")]


def test_blank_and_repeated_names_are_made_distinct(read):
    table = read(",text,text,label\n0,Good,Fine,1\n")
    assert table.cells.columns == ["column_1", "text", "text_3", "label"]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Never closed', "Fine", "Bad", "Good"],
        ['"Opened here', "Fine", '"And here', "Good"],
        ['"Opened here', "Fine", 'Closed by 12"', "Good"],
        ['"Great" is too much', 'A 5" screen', "Bad", 'Ends open "'],
    ],
)
def test_a_stray_quote_swallows_nothing(read, separator, texts):
    rows = [("Plain", "0"), *zip(texts, "1010", strict=True)]
    content = "".join(f"{text}{separator}{label}\n" for text, label in [("text", "label"), *rows])
    assert read(content).cells.rows() == rows


@pytest.mark.parametrize("header", ["", "text,label\n"])
def test_commas_typed_without_quotes_stay_in_the_text(read, header):
    rows = [("Cheap, but slow", "0"), ("Good", "1"), ("Big, loud, ugly", "0"), ("Yes, yes", "1")]
    assert read(header + "\n".join(map(",".join, rows))).cells.rows() == rows


def test_a_space_after_each_separator(read):
    table = read('label, text\n1, "Cheap, and good"\n0, Slow\n')
    assert table.cells.rows() == [("1", "Cheap, and good"), ("0", "Slow")]


def test_a_short_row_is_filled_only_if_its_cells_line_up(read):
    table = read("id,text,label\n1,Good,pos\n2,Bad,neg\n3,Torn\nin two,pos\n")
    assert table.cells.row(-1) == ("3", "Torn", "")
    assert table.unreadable.rows() == [
        ("reviews.csv", 5, "expected 3 cells, found 2", "in two | pos")
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Good, cheap", "Bad, slow", "Fine, I guess"],
        ['"Great", he said', "No; never", 'A 5" screen, 1,000 pixels', '"Quoted"'],
        ["很快,好吃", "太慢了,不好", "还行,一般"],
        ["Fake reviews", "Loved it"],
        ["[spoilers] It was him", "Next\x85line"],
    ],
)
def test_one_text_per_line(read, lines):
    assert read("\n".join(lines), "texts.txt").cells.rows() == [(line,) for line in lines]


def test_a_single_column_saved_by_a_spreadsheet(read):
    table = read(as_csv([("Review",), *((text,) for text, _ in ROWS)]))
    assert table.cells["Review"].to_list() == [text for text, _ in ROWS]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    texts=st.lists(st.text("ab é好😀,;|\t\"'\\\n\x85", max_size=30), min_size=1, max_size=12),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, separator, quoting):
    rows = [(f"00{index}", text, str(index % 2)) for index, text in enumerate(texts)]
    content = as_csv([("id", "text", "label"), *rows], delimiter=separator, quoting=quoting)
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(content.encode())
    assert read_table(path).cells.rows() == rows
