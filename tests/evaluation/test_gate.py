import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.gate import judge
from sentiflow.evaluation.paired import compare_classes


def verdict(*kinds):
    """Each kind of row is a count, then the truth and the two models' answers."""
    truth, old, new = zip(*(row for count, *row in kinds for _ in range(count)), strict=True)
    return judge(
        pl.Series(truth), Answers(pl.Series(old)), Answers(pl.Series(new)), "macro_f1", 0.05
    )


AGREED = (400, "a", "a", "a"), (400, "b", "b", "b")


def test_on_accuracy_the_test_is_mcnemars():
    truth = np.zeros(100, int)
    old, new = np.repeat([1, 0, 0], [20, 11, 69]), np.repeat([0, 1, 0], [20, 11, 69])
    exact = binomtest(20, 31, alternative="greater").pvalue
    assert compare_classes(truth, old, new, 2).accuracy.p_better == pytest.approx(exact, abs=0.015)


def test_a_clear_gain_promotes_and_a_hair_does_not():
    assert verdict(*AGREED, (40, "a", "b", "a"), (10, "b", "b", "a")).promote
    hair = verdict(*AGREED, (22, "a", "b", "a"), (20, "b", "b", "a"))
    assert not hair.promote
    assert hair.reason.startswith("Cannot tell")
    assert (
        hair.evidence["detectable_gain"] > hair.evidence["challenger"] - hair.evidence["champion"]
    )
    assert verdict(*AGREED, (30, "b", "b", "a")).reason.startswith("Worse")
    assert not verdict(*AGREED).promote


def test_a_gain_that_costs_one_class_is_refused():
    found = verdict(*AGREED, (400, "a", "b", "a"), (200, "c", "c", "c"), (25, "c", "c", "a"))
    assert found.evidence["p_value"] < 0.05
    assert found.evidence["harmed_classes"] == ["c"]
    assert not found.promote


def test_a_class_that_the_champion_never_knew_counts_against_it():
    assert verdict(*AGREED, (30, "new", "a", "new")).promote
