"""Fit a cascade of a cheap model and an encoder. Every choice is made out of fold."""

import logging
from dataclasses import replace

import numpy as np
from pydantic import Field

from sentiflow.arrays import Floats, Ints
from sentiflow.errors import SentiflowError
from sentiflow.models import encoder
from sentiflow.models.bert.embedder import Embedder
from sentiflow.models.cascade import Cascade, FirstOpinion, SecondOpinion, margins
from sentiflow.models.edits import EditSpotter
from sentiflow.models.family import Examples, Fit, Lesson, family
from sentiflow.models.stacking import fit_log_odds, log_losses, out_of_fold
from sentiflow.settings import CandidateSettings
from sentiflow.text.fingerprints import text_keys

log = logging.getLogger(__name__)

_GAIN_KEPT = 0.99


class Settings(CandidateSettings):
    members: list[str] = Field(min_length=2, max_length=2)
    max_asked_share: float = Field(gt=0, le=1)

    def named_members(self) -> list[str]:
        return self.members


def fit(settings: Settings, lesson: Lesson) -> Fit:
    cheap, costly = _members(settings, lesson)
    embedder = Embedder.pretrained(costly.model, costly.prefix, costly.window)
    train = lesson.train
    first, first_scores = _fit_first(cheap, lesson)

    affordable = (
        len(train) * costly.max_tokens // encoder.estimate_tokens(embedder, train.documents)
    )
    share = 1.0 if affordable >= len(train) else settings.max_asked_share
    most_rows = max(min(affordable, costly.head_rows, costly.max_rows or len(train)), 1)
    # The head learns from the rows that it will be asked about, and the next hardest.
    hardest = np.argsort(margins(first_scores), kind="stable")
    pool = hardest[: max(round(share * len(train)), most_rows)]
    keys = text_keys(train.documents.cleaned)
    rows = np.sort(pool[np.argsort(keys[pool], kind="stable")[:most_rows]])
    taught = train.take(rows)
    model, choices = encoder.train(embedder, taught)

    opinions = np.hstack([first_scores[rows], choices.held_out_scores])
    mixer = fit_log_odds(opinions, taught.labels, train.classes)
    first_losses = log_losses(first_scores[rows], taught.labels)
    gains = first_losses - log_losses(mixer(opinions), taught.labels)
    widest = np.quantile(margins(first_scores), share) if share < 1 else np.inf
    sure_margin = min(_margin_worth_asking(margins(first_scores[rows]), gains), float(widest))
    second = None
    if sure_margin:
        trusted = log_losses(choices.held_out_scores, taught.labels).sum() < first_losses.sum()
        edits = EditSpotter.of(train.documents) if trusted else None
        second = SecondOpinion(model, sure_margin, mixer, edits)
    else:
        log.info(
            f"The encoder does not help on this data, so the blend is {settings.members[0]} alone"
        )

    def refit(examples: Examples) -> Cascade:
        wiser = replace(first, model=_fit_member(cheap, lesson, examples).model)
        if second is None:
            return Cascade(wiser, None)
        known = np.isin(text_keys(examples.documents.cleaned), keys)
        new = examples.take(np.flatnonzero(~known))
        doubted = new.take(np.flatnonzero(margins(first.scores(new.documents)) < widest))
        model, _ = encoder.train(embedder, (taught + doubted).sample(costly.head_rows), choices)
        edits = second.edits and EditSpotter.of(examples.documents)
        return Cascade(wiser, replace(second, encoder=model, edits=edits))

    asked_share = float(np.mean(margins(first_scores) < sure_margin))
    facts = {"asked_share": asked_share, "head_rows": len(taught), "penalty": choices.penalty}
    return Fit(Cascade(first, second), facts=facts, refit=refit)


def _members(settings: Settings, lesson: Lesson) -> tuple[CandidateSettings, encoder.Settings]:
    cheap, costly = (lesson.members[name] for name in settings.members)
    if cheap.named_members() or not isinstance(costly, encoder.Settings):
        raise SentiflowError(
            f"a blend's members are a single model and then an encoder, not {settings.members}"
        )
    return cheap, costly


def _fit_member(settings: CandidateSettings, lesson: Lesson, examples: Examples) -> Fit:
    train = examples.sample(settings.max_rows).tokenized_by(settings.tokens)
    validation = lesson.validation.tokenized_by(settings.tokens)
    return family(settings.family).fit(settings, Lesson(train, validation, lesson.seed))


def _fit_first(settings: CandidateSettings, lesson: Lesson) -> tuple[FirstOpinion, Floats]:
    """The cheap model, and its out-of-fold scores of the training rows."""
    train = lesson.train.tokenized_by(settings.tokens)
    model = _fit_member(settings, lesson, train).model

    def score(learned: Ints, held: Ints) -> Floats:
        log.debug(f"scoring {len(held):,} of {len(train):,} texts out of fold")
        fitted = _fit_member(settings, lesson, train.take(learned))
        return fitted.model.scores(train.documents.take(held))

    scores = out_of_fold(train.labels, score)
    log_odds = fit_log_odds(scores, train.labels, train.classes)
    return FirstOpinion(settings.family, settings.tokens, model, log_odds), log_odds(scores)


def _margin_worth_asking(leads: Floats, gains: Floats) -> float:
    """The smallest margin below which lies nearly all the encoder's gain; 0 if that is chance."""
    if gains.sum() <= 2 * np.linalg.norm(gains):
        return 0.0
    order = np.argsort(leads, kind="stable")
    running = np.cumsum(gains[order])
    last = leads[order][np.argmax(running >= _GAIN_KEPT * running.max())]
    return float(leads[leads > last].min(initial=np.inf))


load = Cascade.load
