"""What the training texts are made of: their common words, and those that tell classes apart."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from sentiflow.arrays import Bools, Floats, Ints
from sentiflow.models.family import Examples
from sentiflow.models.ngram_columns import SparseMatrix, class_counts
from sentiflow.reporting.charts import Axis, Chart, Series
from sentiflow.text.characters import UNSPACED
from sentiflow.text.tokens import ALL_TOKENS, spelled_tokens, stop_words

_TEXTS = 8_000
_LISTED, _IN_A_CLOUD, _TELLING = 12, 48, 10
_LDA_WORDS = 512
_LONGEST_WORD = 30
_TYPICAL = 1.25
_BEYOND_CHANCE = 2


@dataclass(frozen=True)
class Words:
    spellings: list[str]
    """The most frequent first."""
    counts: SparseMatrix
    """A row per text and a column per word."""
    is_content: Bools
    """Whether each word is other than an English stop word."""
    labels: Ints
    by_class: Floats
    """How many texts of each class (rows) hold each word."""

    @classmethod
    def of(cls, examples: Examples) -> Self:
        examples = examples.sample(_TEXTS)
        found = _words(examples.documents.cleaned)
        spellings = found["word"].value_counts().sort(-pl.col("count").cast(int), "word")["word"]
        columns = found["word"].cast(pl.Enum(spellings)).to_physical().to_numpy()
        entries = np.ones(len(found), np.float32), (found["row"].to_numpy(), columns)
        counts = csr_array(entries, (len(examples), len(spellings)))
        stems = spellings.str.replace(r"'\w+$", "")  # "it's" says no more than "it"
        is_content = ~stems.is_in(stop_words("drop-all")).to_numpy()
        by_class = class_counts(counts.sign(), examples.labels, examples.classes)
        return cls(spellings.to_list(), counts, is_content, examples.labels, by_class)

    @property
    def zero_share(self) -> float:
        return float(1 - self.counts.nnz / np.prod(self.counts.shape))

    @property
    def once_share(self) -> float:
        return float(np.mean(self.counts.sum(axis=0) == 1))

    def top(self, *, stop_words: bool) -> list[tuple[str, float]]:
        totals = self.counts.sum(axis=0)
        return self._largest(totals * (self.is_content | stop_words), _LISTED)

    def zipf(self) -> Chart:
        totals = self.counts.sum(axis=0)
        ranks = np.unique(np.geomspace(1, len(totals), 150).round().astype(int))
        first = float(np.median(ranks * totals[ranks - 1]))  # the law: rank times use is constant
        law = Series("Zipf's law", [1, first], [first, 1], style="guide")
        return Chart(
            Axis.logarithmic("rank of the word", [1, len(totals), first]),
            Axis.logarithmic("times used", [1, totals[0], first]),
            [Series("these reviews", ranks, totals[ranks - 1]), law],
        )

    def cloud(self, label: int) -> list[dict[str, Any]]:
        """The class's commonest words, with the largest in the middle."""
        own, rows = self.by_class[label], np.sum(self.labels == label)
        usual = (self.by_class.sum(axis=0) - own) * rows / (len(self.labels) - rows)
        typical = dict(zip(self.spellings, own > _TYPICAL * usual + 1, strict=True))
        top = self._largest(own * self.is_content, _IN_A_CLOUD)
        return [
            {"word": word, "size": (count / top[0][1]) ** 0.8, "typical": typical[word]}
            for word, count in [*top[1::2][::-1], *top[::2]]
        ]

    def telling(self, label: int) -> list[tuple[str, float]]:
        return self._largest(self._lead(label), _TELLING)

    def by_lda_weight(self) -> list[list[tuple[str, float]]]:
        """For each class, among the commonest words."""
        columns = np.flatnonzero(self.is_content)[:_LDA_WORDS]
        weights = np.zeros(self.by_class.shape)
        if len(columns):
            lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.05)
            fitted = lda.fit(self.counts[:, columns].sign().toarray(), self.labels).coef_
            # Of two classes, scikit-learn gives only the second's lead over the first.
            fitted = np.vstack([np.zeros_like(fitted), fitted])[-len(weights) :]
            weights[:, columns] = fitted - fitted.mean(axis=0)
        return [
            self._largest(own * (self._lead(label) > 0), _TELLING)
            for label, own in enumerate(weights)
        ]

    def _lead(self, label: int) -> Floats:
        """Each word's log-odds against the other classes, in standard errors; 0 within chance."""
        counts = self.by_class[label], self.by_class.sum(axis=0) - self.by_class[label]
        # The prior follows each side's size, or every rare word would favour a small class.
        own, rest = (side + 2 * (side.sum() + 1) / (self.by_class.sum() + 2) for side in counts)
        log_odds = np.log(own / own.sum()) - np.log(rest / rest.sum())
        lead = log_odds / np.sqrt(1 / own + 1 / rest)
        return np.asarray(lead * (lead >= _BEYOND_CHANCE))

    def _largest(self, values: Floats, most: int) -> list[tuple[str, float]]:
        order = np.argsort(-values, kind="stable")[:most]
        return [(self.spellings[at], float(values[at])) for at in order if values[at] > 0]


def _words(cleaned: pl.Series) -> pl.DataFrame:
    """Each `word` with its `row`. In a script without spaces, two characters stand in for one."""
    tokens, offsets = spelled_tokens(cleaned, ALL_TOKENS)
    rows = np.repeat(np.arange(len(cleaned)), np.diff(offsets))
    token, row = pl.col("token"), pl.col("row")
    unspaced = token.str.contains(f"^[{UNSPACED}]$") & token.str.contains(r"\w")
    is_word = token.str.contains(r"[\p{L}\p{So}]") & (token.str.len_chars() <= _LONGEST_WORD)
    word = (
        pl.when(unspaced & unspaced.shift(-1) & (row == row.shift(-1)))
        .then(token + token.shift(-1))
        .when(~unspaced & is_word)
        .then(token)
    )
    return pl.DataFrame({"row": rows, "token": tokens}).select(row, word=word).drop_nulls()
