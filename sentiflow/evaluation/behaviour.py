"""How a model copes with negation, sarcasm, typos and the like, on model-labelled English texts."""

from importlib.resources import files

import polars as pl

from sentiflow.models.classifier import Card, Classifier

_NAMES = {"negative": ("neg", "negative", "bad"), "positive": ("pos", "positive", "good")}
_ENGLISH = r"(?i)\b(?:the|and|this|it|with|not)\b"
_ENGLISH_SHARE = 0.4


def behaviour_scores(classifier: Classifier, usual_texts: pl.Series) -> dict[str, float] | None:
    """The share right of each kind, if the data is English and its labels have a polarity."""
    poles = _poles(classifier.card)
    if not poles or usual_texts.str.contains(_ENGLISH).sum() < _ENGLISH_SHARE * len(usual_texts):
        return None
    suite = pl.read_csv((files(__package__) / "behaviour.csv").read_bytes())
    negative, positive = (classifier.score(suite["text"])[:, pole].sum(axis=1) for pole in poles)
    right = pl.Series(positive > negative) == (suite["polarity"] == "positive")
    by_kind = suite.with_columns(right=right).group_by("kind", maintain_order=True)
    return dict(by_kind.agg(pl.col("right").mean()).iter_rows())


def _poles(card: Card) -> tuple[list[int], list[int]] | None:
    """The negative classes and the positive ones. A bare 0 or 1 does not say which it is."""
    if card.ratings is not None:
        leanings = list(card.ratings - (card.ratings.min() + card.ratings.max()) / 2)
    else:
        words = [label.casefold().split()[-1] for label in card.labels]
        leanings = [(word in _NAMES["positive"]) - (word in _NAMES["negative"]) for word in words]
    negative = [index for index, leaning in enumerate(leanings) if leaning < 0]
    positive = [index for index, leaning in enumerate(leanings) if leaning > 0]
    return (negative, positive) if negative and positive else None
