"""scikit-learn's gradient boosting on word counts, with trees that ask one question each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from sentiflow.arrays import Floats, Ints
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.vocabulary import PADDING, Vocabulary
from sentiflow.models.word_counts import WordModel, top_words, unit_counts
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

SCORING_NEEDS = ["scipy"]


class Settings(CandidateSettings):
    words: PositiveInt
    learning_rate: PositiveFloat
    tree_counts: list[PositiveInt] = Field(min_length=1)
    folds: int = Field(ge=2)


@dataclass(frozen=True)
class Stumps(WordModel):
    words: Ints
    """A row per boosting round and a column per class, as in the next three."""
    thresholds: Floats
    below: Floats
    above: Floats
    priors: Floats

    def scores(self, documents: Documents) -> Floats:
        # scikit-learn's trees place their thresholds between single-precision values.
        rows = unit_counts(self.vocabulary, documents).astype(np.float32).tocsc()
        scores = np.tile(np.log(self.priors), (len(documents), 1))
        rounds = zip(self.words, self.thresholds, self.below, self.above, strict=True)
        for words, thresholds, below, above in rounds:
            scores += np.where(rows[:, words].toarray() <= thresholds, below, above)
        return scores


def fit(settings: Settings, lesson: Lesson) -> Fit:
    accuracy = _accuracy_by_round(settings, lesson)
    trees = max(sorted(settings.tree_counts), key=lambda count: accuracy[count - 1])

    def train(examples: Examples) -> Stumps:
        vocabulary, booster = _boost(settings, examples, trees, lesson.seed)
        stumps = np.array([[_stump(tree.tree_) for tree in row] for row in booster.estimators_])
        if examples.classes == 2:  # one tree per round, which speaks for the second class
            stumps = np.pad(stumps, [(0, 0), (1, 0), (0, 0)])
        words, thresholds, *leaves = stumps.transpose(2, 0, 1)
        below, above = settings.learning_rate * np.array(leaves)
        priors = booster.init_.class_prior_
        return Stumps(vocabulary, words.astype(np.int32), thresholds, below, above, priors)

    return Fit(train(lesson.train), {"fold_accuracy": accuracy.tolist()}, {"trees": trees}, train)


def _accuracy_by_round(settings: Settings, lesson: Lesson) -> Floats:
    """Cross-validated. A longer fit begins with every shorter one, so one fit per fold will do."""
    most = max(settings.tree_counts)
    right = np.zeros(most)
    for fold in lesson.train.folds(settings.folds):
        inside, outside = map(lesson.train.take, fold)
        vocabulary, booster = _boost(settings, inside, most, lesson.seed)
        stages = booster.staged_predict(unit_counts(vocabulary, outside.documents))
        right += [np.sum(predicted == outside.labels) for predicted in stages]
    return right / len(lesson.train)


def _boost(settings: Settings, examples: Examples, trees: int, seed: int) -> tuple[Vocabulary, Any]:
    from sklearn.ensemble import GradientBoostingClassifier

    vocabulary = top_words(examples.documents, settings.words)
    booster = GradientBoostingClassifier(
        n_estimators=trees, learning_rate=settings.learning_rate, max_depth=1, random_state=seed
    )
    return vocabulary, booster.fit(unit_counts(vocabulary, examples.documents), examples.labels)


def _stump(tree: Any) -> tuple[int, float, float, float]:
    """A word, a threshold, and the values below and above it."""
    values = tree.value.ravel()
    if tree.node_count == 1:
        return PADDING, 0, values[0], values[0]
    return tree.feature[0], tree.threshold[0], values[1], values[2]


load = Stumps.load
