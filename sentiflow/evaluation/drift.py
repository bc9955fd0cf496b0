"""Has traffic moved away from the training data?

An alarm needs a large effect as well as enough evidence. Evidence alone would not do: with enough
rows, every trifle is significant.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import chi2_contingency, mannwhitneyu, norm

from sentiflow.arrays import Bools, Floats
from sentiflow.text.cleaning import clean
from sentiflow.text.tokens import WORDS, spelled_tokens

_SIGNIFICANCE = 0.001
# Only common words: names of products and people come and go without any real change.
_COMMON_WORDS = 300
_WORDS_NAMED = 10
_NOTABLE_WORD_SHIFT = 0.2  # Cohen's h

_LIMITS = {"wording": 0.75, "length": 0.75, "predictions": 0.15}


def measure_drift(
    known: pl.Series, traffic: pl.Series, known_labels: list[str], traffic_labels: list[str]
) -> dict[str, Any]:
    """The labels are one model's predictions for unseen rows of each."""
    words = pl.concat([_words(known), _words(traffic)])
    is_new = np.arange(len(words)) >= len(known)
    lengths = words.list.len().to_numpy()
    mix = _label_counts(known_labels, traffic_labels)
    counts = mix.drop("label").to_numpy()
    shares = counts / counts.sum(axis=0)
    findings = {
        "wording": _separation(_newness(words, is_new), is_new, either_way=False),
        "length": _separation(lengths, is_new, either_way=True),
        "predictions": (np.abs(shares[:, 0] - shares[:, 1]).sum() / 2, chi2_contingency(counts)[1]),
    }
    signals = {
        name: {
            "effect": float(effect),
            "limit": _LIMITS[name],
            "alarm": bool(effect >= _LIMITS[name] and p_value < _SIGNIFICANCE),
        }
        for name, (effect, p_value) in findings.items()
    }
    return {
        "drifted": any(signal["alarm"] for signal in signals.values()),
        "signals": signals,
        "median_words": [float(np.median(lengths[side])) for side in (~is_new, is_new)],
        "predictions": dict(zip(mix["label"], shares.tolist(), strict=True)),
        "words": _moved_words(words, is_new),
    }


def _words(texts: pl.Series) -> pl.Series:
    words, offsets = spelled_tokens(clean(texts), WORDS)
    return pl.Series("word", [words[a:b] for a, b in pairwise(offsets)], pl.List(pl.String))


def _label_counts(known: list[str], traffic: list[str]) -> pl.DataFrame:
    labels = sorted({*known, *traffic})
    counts = [(label, known.count(label), traffic.count(label)) for label in labels]
    return pl.DataFrame(counts, ["label", "known", "traffic"], orient="row")


def _separation(values: Floats, is_new: Bools, *, either_way: bool) -> tuple[float, float]:
    """How often a new text has the higher value (the AUC; 0.5 is no difference), and its p."""
    test = mannwhitneyu(values[is_new], values[~is_new])
    auc = test.statistic / is_new.sum() / (~is_new).sum()
    return max(auc, 1 - auc) if either_way else auc, test.pvalue


def _newness(words: pl.Series, is_new: Bools) -> Floats:
    """How much each text reads like the traffic, to a model that has not seen it."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    # The empty word keeps the vocabulary from being empty.
    vectorizer = TfidfVectorizer(analyzer=lambda row: ["", *row], max_features=_COMMON_WORDS)
    features, model = vectorizer.fit_transform(words.to_list()), LogisticRegression()
    return np.asarray(cross_val_predict(model, features, is_new, method="decision_function"))


def _moved_words(words: pl.Series, is_new: Bools) -> list[dict[str, Any]]:
    """Words whose share of texts differs most, and by more than chance among so many words."""
    new_rows, known_rows = int(is_new.sum()), int((~is_new).sum())
    shares = (
        pl.DataFrame({"word": words.list.unique(), "new": is_new})
        .explode("word")
        .drop_nulls()
        .group_by("word")
        .agg(before=(~pl.col("new")).sum() / known_rows, now=pl.col("new").sum() / new_rows)
    )
    effect = 2 * (pl.col("now").sqrt().arcsin() - pl.col("before").sqrt().arcsin())
    by_chance = norm.isf(0.01 / max(shares.height, 1)) * (1 / new_rows + 1 / known_rows) ** 0.5
    moved = shares.filter(effect.abs() > max(_NOTABLE_WORD_SHIFT, by_chance))
    return moved.sort(-effect.abs(), "word").head(_WORDS_NAMED).to_dicts()
