"""What a candidate makes of each training row when it has not been shown that row."""

import logging

from sentiflow.arrays import Floats
from sentiflow.models.family import Examples, Fit, Lesson, family
from sentiflow.models.folds import Fold, out_of_fold
from sentiflow.settings import CandidateSettings

log = logging.getLogger(__name__)


def fit_on(examples: Examples, settings: CandidateSettings, lesson: Lesson) -> Fit:
    """The lesson with other training rows, under the candidate's own limits and tokens."""
    train = examples.prepared_for(settings)
    validation = lesson.validation.tokenized_by(settings.tokens)
    return family(settings.family).fit(settings, Lesson(train, validation, lesson.seed))


def held_out_scores(settings: CandidateSettings, lesson: Lesson) -> Floats:
    train = lesson.train.tokenized_by(settings.tokens)

    def score(fold: Fold) -> Floats:
        log.debug("scoring %s of %s texts out of fold", f"{len(fold.held):,}", f"{len(train):,}")
        model = fit_on(train.take(fold.learned), settings, lesson).model
        return model.scores(train.documents.take(fold.held))

    return out_of_fold(train.folds(), score)
