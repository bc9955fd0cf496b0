"""Why a review got its label: take words out, and see how far the model's answer moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from sentiflow.arrays import Floats
from sentiflow.scoring.passages import Passage, Span
from sentiflow.scoring.predictions import Prediction
from sentiflow.scoring.predictor import Predictor, as_column

# Each of these costs the model one more text to score.
_STRETCHES, _WORDS, _PHRASES = 32, 64, 12
_NARROWING = 5
_LONGEST_PHRASE = 4
_SHARE_TO_JOIN = 0.3
_SHARE_OF_ITS_SIDE, _SHARE_OF_ALL = 0.15, 0.03
_NOISE = 1e-3


@dataclass(frozen=True)
class Phrase:
    text: str
    weight: float
    """The log-odds that the predicted label loses without it. Negative if it argued against."""
    towards: str
    """The label that it speaks for."""
    spans: list[Span]
    """Each place where it stands in the explanation's text, in code points."""


@dataclass(frozen=True)
class Explanation:
    prediction: Prediction
    text: str
    """The review as the model read it, without markup."""
    phrases: list[Phrase]
    """Strongest first. They never overlap."""

    def pieces(self) -> list[tuple[str, Phrase | None]]:
        """The whole text in order, each piece with the phrase that it is, if any."""
        marked = {span: phrase for phrase in self.phrases for span in phrase.spans}
        cuts = sorted({0, len(self.text), *chain.from_iterable(marked)})
        return [(self.text[start:end], marked.get((start, end))) for start, end in pairwise(cuts)]


def explain(predictor: Predictor, text: str) -> Explanation:
    prediction = predictor.predict(text)[0]
    passage = Passage.of(as_column(text))
    label = predictor.labels.index(prediction.label)
    trial = _Trial(predictor, passage, label, _log_odds(predictor, [passage.text])[0])
    phrases = trial.weigh(_join(passage, trial.word_effects(trial.shortlist())))
    return Explanation(prediction, passage.text, _notable(phrases))


@dataclass(frozen=True)
class _Trial:
    predictor: Predictor
    passage: Passage
    label: int
    intact: Floats

    def losses(self, removals: Iterable[Iterable[int]]) -> Floats:
        """The log-odds that each class loses with each set of words gone."""
        variants = [self.passage.without(places) for places in removals]
        return self.intact - _log_odds(self.predictor, variants)

    def shortlist(self) -> list[int]:
        """Close in on a long review's telling stretches, as trying every word would cost dear."""
        places = list(range(len(self.passage.words)))
        while len({self.passage.words[place] for place in places}) > _WORDS:
            stretches = [part.tolist() for part in np.array_split(places, _STRETCHES)]
            order = np.argsort(-abs(self.losses(stretches)[:, self.label]), kind="stable")
            ranked = [place for index in order for place in stretches[index]]
            places = sorted(ranked[: max(_WORDS, len(places) // _NARROWING)])
        return places

    def word_effects(self, places: list[int]) -> dict[int, float]:
        """A word goes together with its repeats, which would otherwise stand in for it."""
        words = self.passage.words
        homes: dict[str, list[int]] = {words[place]: [] for place in places}
        for place, word in enumerate(words):
            if word in homes:
                homes[word].append(place)
        losses = dict(zip(homes, self.losses(homes.values())[:, self.label], strict=True))
        return {place: losses[words[place]] / len(homes[words[place]]) for place in places}

    def weigh(self, candidates: list[list[range]]) -> list[Phrase]:
        phrases = []
        losses = self.losses(map(chain.from_iterable, candidates))
        for runs, loss in zip(candidates, losses, strict=True):
            spans, weight = [self.passage.span(run) for run in runs], float(loss[self.label])
            towards = self.predictor.labels[self.label if weight > 0 else loss.argmax()]
            phrases.append(Phrase(self.passage.text[slice(*spans[0])], weight, towards, spans))
        return sorted(phrases, key=lambda phrase: -abs(phrase.weight))


def _join(passage: Passage, effects: dict[int, float]) -> list[list[range]]:
    """The strongest words, grown into phrases: each as the runs of words where it stands."""
    phrases: list[list[range]] = []
    taken: set[int] = set()
    for seed in sorted(effects, key=lambda place: -abs(effects[place])):
        if seed in taken or not effects[seed] or len(phrases) == _PHRASES:
            continue
        allies = {at for at in effects if effects[at] / effects[seed] >= _SHARE_TO_JOIN} - taken
        phrases.append([])
        for run in passage.repeats(_grow(passage, range(seed, seed + 1), allies)):
            if taken.isdisjoint(run):
                taken.update(run)
                phrases[-1].append(run)
    return phrases


def _grow(passage: Passage, run: range, allies: set[int]) -> range:
    for wider in (range(run.start - 1, run.stop), range(run.start, run.stop + 1)):
        if len(wider) <= _LONGEST_PHRASE and allies >= set(wider) and passage.is_unbroken(wider):
            return _grow(passage, wider, allies)
    return run


def _notable(ranked: list[Phrase]) -> list[Phrase]:
    def stands_out(weight: float) -> bool:
        leader = next(each.weight for each in ranked if (each.weight > 0) == (weight > 0))
        bars = _NOISE, _SHARE_OF_ITS_SIDE * abs(leader), _SHARE_OF_ALL * abs(ranked[0].weight)
        return abs(weight) > max(bars)

    return [phrase for phrase in ranked if stands_out(phrase.weight)]


def _log_odds(predictor: Predictor, texts: Sequence[str]) -> Floats:
    """Unlike probabilities, these still move when the model is all but certain."""
    chances = np.maximum(predictor.predict(texts).probabilities, np.finfo(np.float64).tiny)
    others = chances @ (1 - np.eye(len(predictor.labels)))
    return np.asarray(np.log(chances) - np.log(others))
