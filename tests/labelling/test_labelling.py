"""Sheets go out, are filled in, and come back."""

import csv

import numpy as np
import polars as pl
import pytest
from samples import reviews

from sentiflow import SentiflowError, load
from sentiflow.corpus.corpus import CONFIRMED, OVERRULED
from sentiflow.corpus.delivery import Delivery
from sentiflow.corpus.intake import take_in
from sentiflow.corpus.quarantine import is_held, list_quarantine
from sentiflow.corpus.reading import read_table
from sentiflow.corpus.sheet_returns import DISPUTED, NOT_FOUND
from sentiflow.corpus.sheets import CHECK, LABEL, TASK_HEADING
from sentiflow.labelling.audit import audit
from sentiflow.labelling.choice import most_instructive, unsure_and_unalike
from sentiflow.labelling.labelled import Labelled
from sentiflow.labelling.pool import pick_from
from sentiflow.labelling.sheet_files import sheet_path, write_label_sheet
from sentiflow.params import load_params
from sentiflow.spreadsheet import write_workbook
from sentiflow.workspace import Workspace

OPPOSITE = {"negative": "positive", "positive": "negative"}


class Team:
    def __init__(self, folder, **changes):
        self.workspace = Workspace(folder)
        self.workspace.batches.mkdir(parents=True)
        self.params = load_params(self.workspace.params, changes)

    def add(self, rows, name="rows.csv"):
        path = self.workspace.root / name
        if rows is not None:
            rows.write_csv(path)
        delivery = Delivery([(path, None)])
        read = delivery.read(self.params.columns)
        return take_in(self.workspace, self.params, delivery, read, override=False)

    def send_and_fill(self, rows, task, labels, name, edit=lambda sheet: sheet):
        path = self.workspace.root / name
        write_label_sheet(self.workspace, rows, task, list(OPPOSITE), path)
        sheet = edit(read_table(path).cells.with_columns(label=pl.Series(labels, dtype=pl.String)))
        if name.endswith(".csv"):
            sheet.write_csv(path, separator=";")
        else:
            with path.open("wb") as stream:
                write_workbook([sheet.columns, *sheet.iter_rows()], stream)
        return self.add(None, name)

    def accept_an_audit(self):
        suspects = audit(self.workspace, self.params).suspects
        self.send_and_fill(suspects, CHECK, suspects["suggested"], "audit.csv")
        return suspects

    def change(self, **changes):
        self.params = load_params(self.workspace.params, changes)

    @property
    def reviews(self):
        return Labelled.of(self.workspace, self.params).corpus.reviews


def with_flips(rows):
    text = pl.format("- {} No. {}", "text", pl.int_range(pl.len()))  # as a formula would start
    flip = pl.int_range(pl.len()) % 11 == 0
    label = pl.when(flip).then(pl.col("label").replace(OPPOSITE)).otherwise("label")
    return rows.select(text=text, label=label, truth="label")


@pytest.mark.parametrize("name", ["audit.xlsx", "audit.csv"])
def test_an_audit_finds_flips_in_the_training_rows_and_its_sheet_corrects_them(tmp_path, name):
    team = Team(tmp_path, **{"columns.label": "label"})
    team.add(with_flips(reviews(800)))
    before = team.reviews
    wrong = before.filter(pl.col("label") != pl.col("field:truth"))

    suspects = audit(team.workspace, team.params).suspects
    assert set(suspects["text"]) == set(wrong.filter(side="train")["text"])
    assert suspects.height > 40
    receipt = team.send_and_fill(suspects, CHECK, suspects["suggested"], name)

    assert receipt.accepted
    assert receipt.rows["corrected"] == suspects.height
    after = team.reviews
    unchanged = ["text", "side", "field:truth"]
    assert after[unchanged].sort("text").equals(before[unchanged].sort("text"))
    assert set(after.filter(pl.col("label") != pl.col("field:truth"))["side"]) == {
        "test",
        "validation",
    }


def test_a_confirmed_row_is_not_asked_about_again_and_an_edited_text_is_set_aside(tmp_path):
    team = Team(tmp_path)
    team.add(with_flips(reviews(400)).drop("truth"))
    suspects = audit(team.workspace, team.params).suspects
    sent = suspects.head(3)

    def edit(sheet):
        return sheet.with_columns(sheet["text"].scatter(1, "Something else altogether"))

    receipt = team.send_and_fill(sent, CHECK, [*sent["was"][:2], None], "audit.xlsx", edit)

    assert receipt.rows == {"read": 3, "kept": 0, "set_aside": 3, "corrected": 0}
    assert (receipt.set_aside[NOT_FOUND], receipt.set_aside[CONFIRMED]) == (1, 1)
    assert audit(team.workspace, team.params).suspects["text"].equals(suspects["text"][1:])


@pytest.mark.parametrize("columns", [{}, {TASK_HEADING: pl.lit("")}], ids=["plain", "blank tasks"])
def test_next_weeks_full_export_does_not_undo_an_audit(tmp_path, columns):
    team, export = Team(tmp_path), with_flips(reviews(600))
    first = team.add(export.head(400))
    suspects = team.accept_an_audit()

    receipt = team.add(export.with_columns(**columns), "week2.csv")

    assert (receipt.rows["kept"], receipt.rows["corrected"]) == (200, 0)
    assert receipt.set_aside[OVERRULED] == suspects.height > 15
    for excluded in ([], [first.batch]):
        team.change(**{"data.excluded": excluded})
        audited = team.reviews.filter(pl.col("text").is_in(suspects["text"].implode()))
        assert dict(audited["text", "label"].rows()) == dict(suspects["text", "suggested"].rows())


def test_a_new_split_brings_no_audited_label_among_the_held_out_rows(tmp_path):
    team, export = Team(tmp_path), with_flips(reviews(600))
    team.add(export)
    suspects = team.accept_an_audit()

    team.change(**{"split.seed": 1})

    audited = team.reviews.join(suspects, "text")
    mended = audited.filter(pl.col("label") == pl.col("suggested"))
    assert set(audited["side"]) > set(mended["side"]) == {"train"}
    assert mended.height == audited.filter(side="train").height


def test_an_answer_relabels_every_copy_and_a_later_one_takes_its_place(tmp_path):
    team = Team(tmp_path)
    rows = reviews(200).with_columns(pl.col("label").replace({"negative": "-", "positive": "+"}))
    team.add(pl.concat([rows, rows.head(20)]))
    twice = team.reviews.filter(pl.col("text").is_duplicated(), side="train", label="+")[0]["text"]

    def labels():
        return team.reviews.filter(text=twice.item())["label"].to_list()

    team.send_and_fill(twice.to_frame(), CHECK, ["'-"], "first.csv")  # as copied from a CSV's cell
    assert labels() == ["-", "-"]
    team.send_and_fill(twice.to_frame(), CHECK, ["+"], "second.csv")
    assert labels() == ["+", "+"]


def test_an_answer_given_again_still_overrules_the_old_label(tmp_path):
    team, export = Team(tmp_path), with_flips(reviews(300))
    team.add(export)
    suspects = team.accept_an_audit()
    team.add(export.with_columns(label="truth"), "mended at the source.csv")
    team.send_and_fill(suspects, CHECK, suspects["suggested"], "again.xlsx")

    team.add(export.reverse(), "stale.csv")

    audited = team.reviews.join(suspects, "text")
    assert audited["label"].to_list() == audited["suggested"].to_list() != []


def test_a_pasted_test_review_and_a_disputed_text_change_nothing(tmp_path):
    team = Team(tmp_path)
    team.add(with_flips(reviews(200)).drop("truth"))
    before = team.reviews
    train, test = (before.filter(side=side) for side in ("train", "test"))
    rows = pl.concat([train[0], train[1], train[1], test[0]])
    labels = [rows["label"][0], *OPPOSITE, OPPOSITE[test["label"][0]]]

    receipt = team.send_and_fill(rows.select("text"), CHECK, labels, "audit.xlsx")

    assert (receipt.set_aside[DISPUTED], receipt.set_aside[NOT_FOUND]) == (2, 1)
    assert team.reviews[before.columns].equals(before)
    with pytest.raises(SentiflowError, match=NOT_FOUND):
        team.send_and_fill(test[0].select("text"), CHECK, labels[-1:], "again.xlsx")


def test_confirming_a_sentiment_keeps_the_stars(tmp_path):
    team = Team(tmp_path, **{"data.stars.meaning": "sentiment"})
    stars = pl.col("label").replace({"negative": "2", "positive": "5"})
    team.add(with_flips(reviews(400)).select("text", stars))
    sent = audit(team.workspace, team.params).suspects.head(2)

    labels = [sent["was"][0], sent["suggested"][1]]
    assert team.send_and_fill(sent, CHECK, labels, "audit.csv").rows["corrected"] == 1
    assert set(team.reviews["label"]) == {"2", "5", labels[1]}
    with pytest.raises(SentiflowError, match=r"line 2 of zero and one\.csv has the label '0'"):
        team.send_and_fill(sent, CHECK, ["0", "1"], "zero and one.csv")


@pytest.mark.parametrize("kept", [pl.all(), ["text", "label"]], ids=["as sent", "tidied"])
def test_picked_rows_pass_the_screening_and_only_ever_train(tmp_path, kept):
    team = Team(tmp_path)
    team.add(reviews(400))
    hard = reviews(300, seed=7).select(pl.col("text") + " Hm.", pl.col("label").reverse())
    assert not team.add(hard, "as any other file.csv").accepted

    receipt = team.send_and_fill(
        hard.select("text"), LABEL, hard["label"], "next.xlsx", lambda sheet: sheet.select(kept)
    )
    assert receipt.rows["kept"] == 300
    for seed in (0, 1):
        team.change(**{"split.seed": seed})
        assert set(team.reviews.filter(batch=receipt.batch)["side"]) == {"train"}


@pytest.mark.parametrize(("kept", "picks"), [(pl.all(), 40), (["text", "label"], 320)])
def test_a_sheet_pasted_into_a_larger_file_spares_only_its_own_rows(tmp_path, kept, picks):
    team = Team(tmp_path)
    team.add(reviews(400))
    picked, others = (reviews(rows, seed=rows).select("text", "label") for rows in (picks, 300))
    picked = picked.join(
        pl.concat([others["text"], team.reviews["text"]]).to_frame(), "text", "anti"
    )

    def paste(rows, name):
        def edit(sheet):
            return pl.concat([sheet, rows], how="diagonal").select(kept)

        return team.send_and_fill(picked.select("text"), LABEL, picked["label"], name, edit)

    flipped = paste(others.with_columns(pl.col("label").replace(OPPOSITE)), "flipped.csv")
    assert "flipped" in flipped.reasons[0]
    receipt = paste(others, "sound.csv")
    added = team.reviews.filter(batch=receipt.batch)
    assert receipt.from_sheets == picked.height
    assert set(added.join(picked, "text")["side"]) == {"train"}
    assert set(added["side"]) == {"train", "validation", "test"}


def test_an_export_is_screened_although_its_texts_were_once_picked(tmp_path):
    team, picked = Team(tmp_path), reviews(200, seed=5).select("text", "label")
    team.add(reviews(400))
    team.send_and_fill(picked.select("text"), LABEL, picked["label"], "next.csv")
    assert not team.add(picked.with_columns(pl.col("label").replace(OPPOSITE)), "b.csv").accepted


def test_a_task_column_does_not_displace_an_exports_own_headings(tmp_path):
    team = Team(tmp_path, **{"columns.text": "review", "columns.label": "verdict"})
    export = reviews(100).select(
        review="text", verdict="label", sentiment=pl.col("label").reverse()
    )
    receipt = team.add(export.with_columns(pl.lit("").alias(TASK_HEADING)))
    assert receipt.columns == {"text": "review", "label": "verdict"}


def test_a_mended_sheet_settles_its_quarantine(tmp_path):
    team = Team(tmp_path)
    team.add(reviews(100))
    rows, others = (reviews(2, seed=seed).select("text") for seed in (3, 4))
    held = team.send_and_fill(rows, LABEL, ["positive", "postive"], "next.csv")
    team.send_and_fill(others, LABEL, ["positive", "positive"], "next.csv")
    assert len(list_quarantine(team.workspace)) == 1

    team.send_and_fill(rows, LABEL, ["positive", "positive"], "mended.xlsx")

    assert list_quarantine(team.workspace) == []
    assert is_held(team.workspace, held.digest)


def test_a_mistyped_or_unfilled_sheet_is_not_taken(tmp_path):
    team = Team(tmp_path)
    team.add(reviews(100))
    rows = reviews(2, seed=3).select("text")
    receipt = team.send_and_fill(rows, LABEL, ["Positive ", "postive"], "typo.csv")
    assert "'postive'" in receipt.reasons[0]
    assert not receipt.accepted
    with pytest.raises(SentiflowError, match=r"no row of blank\.xlsx is filled in"):
        team.send_and_fill(rows, LABEL, [None, None], "blank.xlsx")


def test_a_pool_offers_only_new_texts_from_groups_that_may_train(tmp_path, first_run):
    team = Team(tmp_path, **{"split.group": "shop"})
    shop = pl.format("@{}", pl.int_range(pl.len()) % 25).alias("shop")
    team.add(reviews(300).with_columns(shop))
    pool = pl.concat([reviews(300), reviews(200, seed=4)]).with_columns(shop)
    pool.rename({"text": "review"}).write_csv(tmp_path / "pool.csv")

    model = load(first_run.folder)
    picks = pick_from(tmp_path / "pool.csv", None, 500, team.workspace, team.params, model).rows

    assert picks.columns == ["text", "label in pool", "shop"]
    assert set(picks["shop"]) == set(team.reviews.filter(side="train")["field:shop"])
    assert not set(picks["text"]) & set(team.reviews["text"])
    receipt = team.send_and_fill(picks, LABEL, picks["label in pool"], "next.csv")
    assert receipt.rows["kept"] == picks.height
    assert team.reviews["field:shop"].n_unique() == 25


def test_picks_are_unsure_and_unalike():
    texts = ["late again and cold", "late again and cold!", "a fine wine", "who knows", "superb"]
    chances = np.array([0.5, 0.51, 0.4, 0.65, 0.99])
    picks = unsure_and_unalike(pl.Series(texts), np.column_stack([chances, 1 - chances]), 3)
    assert picks.tolist() == [0, 2, 3]


@pytest.mark.parametrize(("pool", "hard", "easy"), [(3_000, 20, 10), (25, 25, 0), (4, 4, 0)])
def test_a_third_of_the_picks_are_left_to_chance(pool, hard, easy):
    chances = np.where(np.arange(pool) < 30, 0.5, 0.99)
    texts = pl.Series([f"review {number}" for number in range(pool)])
    picks = most_instructive(texts, np.column_stack([chances, 1 - chances]), 30)
    assert len(set(picks)) == len(picks)
    assert ((picks < 30).sum(), (picks >= 30).sum()) == (hard, easy)


def test_a_sheet_never_replaces_a_file_or_holds_a_formula(tmp_path):
    rows = pl.DataFrame({"text": ["=1+1"], "=cmd()": ["@SUM(A1)"]})
    write_label_sheet(Workspace(tmp_path), rows, LABEL, ["a"], tmp_path / "next.csv")
    with (tmp_path / "next.csv").open(encoding="utf-8-sig") as sheet:
        cells = {cell for row in csv.reader(sheet) for cell in row}
    assert cells >= {"'=1+1", "'=cmd()", "'@SUM(A1)"}

    with pytest.raises(SentiflowError, match="may have been filled in"):
        sheet_path(tmp_path, "next", tmp_path / "next.csv")
    (tmp_path / "next.xlsx").touch()
    assert sheet_path(tmp_path, "next", None).name == "next-2.xlsx"


def test_a_long_cell_beside_the_text_is_cut_to_fit_a_workbook(tmp_path):
    rows = pl.DataFrame({"text": ["Fine"], "page": ["x" * 40_000]})
    write_label_sheet(Workspace(tmp_path), rows, LABEL, ["a"], tmp_path / "next.xlsx")
    assert len(read_table(tmp_path / "next.xlsx").cells["page"].item()) == 32_767
