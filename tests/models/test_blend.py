import random
from dataclasses import replace

import numpy as np
import pytest
from samples import THINGS, documents, examples
from tiny_encoder import RARE_VERDICTS, encoder_settings, write_encoder

from sentiflow.errors import SentiflowError
from sentiflow.models import blend, nb_logistic
from sentiflow.models.edits import EditSpotter
from sentiflow.models.family import Examples, Lesson
from sentiflow.models.mixing import fit_mix
from sentiflow.settings import TokenSettings

NBLR = nb_logistic.Settings(family="nb_logistic", min_texts=1, smoothing=1, inverse_penalty=1)
BLEND = blend.Settings(family="blend", members=["nblr", "encoder"], max_asked_share=0.25)


@pytest.fixture
def fit(tmp_path):
    folder = write_encoder(tmp_path / "tiny")

    def fit(train, cheap=NBLR, settings=BLEND, **changes):
        members = {"nblr": cheap, "encoder": encoder_settings(folder, **changes)}
        return blend.fit(settings, Lesson(train, train, 0, members))

    return fit


def worded(rows, verdicts, seed=0):
    """Reviews of one verdict each, among words that say nothing."""
    draw, labels = random.Random(seed), np.arange(rows) % 2
    texts = [
        " ".join([*draw.choices(THINGS, k=2), draw.choice(verdicts[label])]) for label in labels
    ]
    return Examples(documents(texts), labels, 2)


def partly_rare(rows, seed=0):
    return examples(rows * 4 // 5, seed=seed) + worded(rows // 5, RARE_VERDICTS, seed)


def accuracy(model, test):
    return np.mean(model.scores(test.documents).argmax(axis=1) == test.labels)


def saved(model, folder):
    folder.mkdir()
    model.save(folder)
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def test_on_small_data_the_encoder_carries_it(fit):
    model, test = fit(worded(60, RARE_VERDICTS)).model, worded(200, RARE_VERDICTS, seed=1)
    assert accuracy(model.first, test) < 0.7
    assert accuracy(model, test) > 0.9


def test_in_a_language_that_the_encoder_lacks_the_ngrams_do(fit):
    foreign = [["schlecht", "furchtbar"], ["toll", "herrlich"]]
    model = fit(worded(200, foreign)).model
    assert model.second is None
    assert accuracy(model, worded(100, foreign, seed=1)) == 1


def test_on_large_data_the_encoder_sees_only_the_doubtful_share(fit):
    fitted, test = fit(partly_rare(1000), max_tokens=3000), partly_rare(500, seed=1)
    first, final = fitted.model.first.scores(test.documents), fitted.model.scores(test.documents)
    assert fitted.facts["head_rows"] < 300
    assert 0.1 < fitted.facts["asked_share"] <= 0.25
    assert 0.1 < np.mean((first != final).any(axis=1)) < 0.3
    assert accuracy(fitted.model, test) > accuracy(fitted.model.first, test) + 0.05


def test_a_rewritten_training_text_goes_to_the_encoder(fit):
    story = " ".join(f"detail{number}" for number in range(30))
    original = Examples(documents([f"{story} yay1 yay2 yay3"]), np.array([1]), 2)
    model = fit(partly_rare(300) + original).model
    rewritten = documents([f"{story} boo1 boo2 boo3"])
    first = model.first.scores(rewritten)
    assert first.argmax() == 1
    assert (model.scores(rewritten) == model.second.encoder.scores(rewritten)).all()
    assert model.scores(rewritten).argmax() == 0


def test_only_an_edited_copy_is_spotted():
    stories = [[f"word{story}x{number}" for number in range(60)] for story in range(20)]
    spotter = EditSpotter.of(documents([" ".join(story) for story in stories]))
    edited = ["changed" if place % 10 == 0 else word for place, word in enumerate(stories[3])]
    quotations = [word for story in stories for word in story[:10]]
    texts = [" ".join(words) for words in (edited, stories[3], quotations, [])]
    assert spotter.edited(documents(texts)).tolist() == [True, False, False, False]


def test_it_is_the_same_model_each_time_in_any_batch_and_after_loading(fit, tmp_path):
    stemming = TokenSettings(punctuation=False, stop_words="keep", stem=True)
    cheap = NBLR.model_copy(update={"tokens": stemming})
    train, more = partly_rare(200), partly_rare(50, seed=2)
    model, again = (fit(train, cheap).refit(train + more) for _ in range(2))
    assert saved(model, tmp_path / "one") == saved(again, tmp_path / "two")
    loaded, texts = blend.load(tmp_path / "one"), ["", "😀", *partly_rare(40, 3).documents.cleaned]
    alone = np.concatenate([loaded.scores(documents([text])) for text in texts])
    assert (alone == model.scores(documents(texts))).all()
    assert loaded.scores(documents([])).shape == (0, 2)


def test_a_class_of_one_row_is_scored(fit):
    common = replace(worded(60, RARE_VERDICTS), classes=3)
    model = fit(common + Examples(documents(["okay"]), np.array([2]), 3)).model
    scores = model.scores(common.documents)
    assert scores.shape == (60, 3)
    assert np.isfinite(scores).all()
    assert accuracy(model, common) > 0.9


def test_members_in_the_wrong_order_are_refused(fit):
    with pytest.raises(SentiflowError, match="and then an encoder"):
        fit(examples(60), settings=BLEND.model_copy(update={"members": ["encoder", "nblr"]}))


@pytest.mark.parametrize(("skill", "asked"), [(0.15, False), (0.7, True)])
def test_a_weaker_encoder_is_asked_only_for_a_gain_that_matters(skill, asked):
    noise, labels = np.random.default_rng(0), np.arange(20_000) % 2
    first, second = (
        np.outer(noise.normal(signal * (2 * labels - 1)), [0, 2 * signal]) for signal in (1, skill)
    )
    assert (fit_mix(first, second, labels, 2).sure_margin > 0) == asked
