"""Fit a cascade of a cheap model and an encoder. Every choice is made out of fold."""

import logging
from dataclasses import replace
from math import ceil

import numpy as np
from pydantic import Field

from sentiflow.arrays import Floats, Ints
from sentiflow.errors import SentiflowError
from sentiflow.models import encoder
from sentiflow.models.bert.embedder import Embedder
from sentiflow.models.cascade import Cascade, FirstOpinion, SecondOpinion, margins
from sentiflow.models.cross_fitting import fit_on, held_out_scores
from sentiflow.models.edits import EditSpotter
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.mixing import fit_mix
from sentiflow.models.stacking import fit_log_odds
from sentiflow.settings import CandidateSettings
from sentiflow.text.fingerprints import text_keys

log = logging.getLogger(__name__)

SCORING_NEEDS = ["onnxruntime", "tokenizers"]


class Settings(CandidateSettings):
    members: list[str] = Field(min_length=2, max_length=2)
    max_asked_share: float = Field(gt=0, le=1)

    def named_members(self) -> list[str]:
        return self.members


def fit(settings: Settings, lesson: Lesson) -> Fit:
    cheap, costly = _members(settings, lesson)
    embedder = Embedder.pretrained(costly.model, costly.prefix, costly.window)
    train, keys = lesson.train, text_keys(lesson.train.documents.cleaned)
    first, first_scores = _fit_first(cheap, lesson)
    leads = margins(first_scores)

    affordable = costly.max_tokens / encoder.estimate_tokens(embedder, train.documents)
    widest = np.inf if affordable >= 1 else float(np.quantile(leads, settings.max_asked_share))
    most_rows = min(ceil(affordable * len(train)), costly.head_rows, costly.max_rows or len(train))
    rows = _rows_to_teach(leads, widest, most_rows, keys)
    taught = train.take(rows)
    model, choices = encoder.train(embedder, taught)

    mix = fit_mix(first_scores[rows], choices.held_out_scores, taught.labels, train.classes)
    sure_margin = min(mix.sure_margin, widest)
    # Only an encoder that beats the first member may overrule it on edited texts.
    edits = EditSpotter.of(train.documents) if mix.second_is_stronger else None
    second = SecondOpinion(model, sure_margin, mix.mixer, edits) if sure_margin else None
    if second is None:
        log.info(f"The encoder is no help here, so the blend is {settings.members[0]} alone")

    def refit(examples: Examples) -> Cascade:
        wiser = replace(first, model=fit_on(examples, cheap, lesson).model)
        if second is None:
            return Cascade(wiser, None)
        new = examples.take(np.flatnonzero(~np.isin(text_keys(examples.documents.cleaned), keys)))
        doubted = new.take(np.flatnonzero(margins(first.scores(new.documents)) < widest))
        model, _ = encoder.train(embedder, (taught + doubted).sample(costly.head_rows), choices)
        all_edits = edits and EditSpotter.of(examples.documents)
        return Cascade(wiser, replace(second, encoder=model, edits=all_edits))

    facts = {"asked_share": float(np.mean(leads < sure_margin)), "head_rows": len(taught)}
    return Fit(Cascade(first, second), facts=facts, refit=refit)


def _members(settings: Settings, lesson: Lesson) -> tuple[CandidateSettings, encoder.Settings]:
    cheap, costly = (lesson.members[name] for name in settings.members)
    if cheap.named_members() or not isinstance(costly, encoder.Settings):
        raise SentiflowError(
            f"a blend's members are a single model and then an encoder, not {settings.members}"
        )
    return cheap, costly


def _fit_first(settings: CandidateSettings, lesson: Lesson) -> tuple[FirstOpinion, Floats]:
    """The cheap model, and its out-of-fold scores of the training rows."""
    model, scores = fit_on(lesson.train, settings, lesson).model, held_out_scores(settings, lesson)
    log_odds = fit_log_odds(scores, lesson.train.labels, lesson.train.classes)
    return FirstOpinion(settings.family, settings.tokens, model, log_odds), log_odds(scores)


def _rows_to_teach(leads: Floats, widest: float, most: int, keys: Ints) -> Ints:
    """Rows like those that the encoder will be asked about, then the next hardest.

    If there are too many, their keys decide, so that a retrain finds most of them in the cache.
    """
    return np.sort(np.lexsort([keys, np.maximum(leads, widest)])[:most])


load = Cascade.load
