import subprocess
import sys
from functools import cache

import numpy as np
import polars as pl
import pytest
from samples import TOKENS, VERDICTS, documents, examples, lesson, reviews

from sentiflow.errors import SentiflowError
from sentiflow.models import boosted_stumps, discriminant_logistic, gaussian_bayes, mean_vectors
from sentiflow.models.classifier import Classifier
from sentiflow.models.family import Examples, LeftOutError
from sentiflow.models.recurrent import Window
from sentiflow.models.training import train_classifier
from sentiflow.models.vector_files import read_vectors
from sentiflow.models.vocabulary import FIRST_WORD, Vocabulary
from sentiflow.models.word_counts import unit_counts
from sentiflow.params import default_params
from sentiflow.text.tokens import spelled_tokens, word_ids

PARAMS = default_params()
COUNTING = ["classic-nb", "classic-gbdt", "lda-logreg"]
NETWORKS = ["classic-lstm", "small-lstm", "bilstm", "stacked-lstm", "word2vec-mlp"]
RECIPES = COUNTING + [pytest.param(name, marks=pytest.mark.slow) for name in NETWORKS]
SMALLER = {"classic-lstm": {"max_tokens": 20}}  # made-up reviews are short; padding only costs time
ODD_TEXTS = ["", "😀", "the", "zzz qqq", "awful " * 2000]


def recipe(name, **changes):
    return PARAMS.candidates[name].model_copy(update=changes)


def train(name, train_rows, validation_rows, **changes):
    candidates = {name: recipe(name, **SMALLER.get(name, {}) | changes)}
    params = PARAMS.model_copy(update={"candidates": candidates})
    labels = list(VERDICTS)[: train_rows.classes]
    return train_classifier(name, params, train_rows, validation_rows, labels)


def fresh(name, classes):
    taught = lesson(300, classes=classes)
    return train(name, taught.train, taught.validation).classifier


trained = cache(fresh)


def saved(classifier, folder):
    folder.mkdir()
    classifier.save(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_learns(name, classes):
    unseen = reviews(120, classes=classes, seed=7)
    predicted = trained(name, classes).score(unseen["text"]).argmax(axis=1)
    assert np.mean(predicted == np.arange(120) % classes) > 0.85


@pytest.mark.parametrize("name", RECIPES)
def test_any_text_gets_the_same_answer_alone_as_in_a_batch(name):
    classifier, texts = trained(name, 3), [*reviews(10, seed=7)["text"], *ODD_TEXTS]
    together = classifier.score(pl.Series(texts))
    alone = np.concatenate([classifier.score(pl.Series([text])) for text in texts])
    assert np.isfinite(together).all()
    np.testing.assert_allclose(alone, together, atol=1e-4)


@pytest.mark.parametrize("name", RECIPES)
def test_training_again_saves_the_same_bytes_and_they_load(name, tmp_path):
    classifier, texts = trained(name, 3), reviews(10, seed=7)["text"]
    assert saved(classifier, tmp_path / "first") == saved(fresh(name, 3), tmp_path / "second")
    loaded = Classifier.load(tmp_path / "first")
    np.testing.assert_array_equal(loaded.score(texts), classifier.score(texts))


@pytest.mark.slow
def test_scoring_needs_no_training_framework(tmp_path):
    for name in NETWORKS:
        saved(trained(name, 2), tmp_path / name)
    script = """
import sys, pathlib, polars
from sentiflow.models.classifier import Classifier
for folder in pathlib.Path(sys.argv[1]).iterdir():
    Classifier.load(folder).score(polars.Series(["It was great."]))
assert not {"tensorflow", "keras"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 0


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", COUNTING)
def test_a_class_of_one_row_survives_cross_validation(name, classes):
    rows = examples(90, classes=classes)
    thin = rows.take(np.flatnonzero((rows.labels != 1) | (np.arange(90) == 1)))
    few_words = {"kept_words": 5} if name == "lda-logreg" else {}
    classifier = train(name, thin, examples(30, classes=classes, seed=2), **few_words).classifier
    assert np.isfinite(classifier.score(pl.Series(ODD_TEXTS))).all()


@pytest.mark.parametrize("name", COUNTING)
def test_texts_of_stop_words_alone_leave_a_counting_recipe_out(name):
    rows = Examples(documents(["the", "it is", "and so", "we are"] * 3), np.arange(12) % 2, 2)
    with pytest.raises(LeftOutError, match="no word"):
        train(name, rows, rows)


@pytest.mark.parametrize("classes", [2, 3])
def test_sparse_gaussians_agree_with_scikit_learn(classes):
    from sklearn.naive_bayes import GaussianNB

    taught = lesson(classes=classes, noise=0.3)
    model = gaussian_bayes.fit(recipe("classic-nb"), taught).model
    known, asked = (
        unit_counts(model.vocabulary, side.documents).toarray()
        for side in (taught.train, taught.validation)
    )
    expected = GaussianNB().fit(known, taught.train.labels).predict_joint_log_proba(asked)
    np.testing.assert_allclose(model.log_likelihoods(taught.validation.documents), expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_stored_stumps_agree_with_scikit_learn(classes):
    from scipy.special import softmax
    from sklearn.ensemble import GradientBoostingClassifier

    taught = lesson(classes=classes, noise=0.3)
    fit = boosted_stumps.fit(recipe("classic-gbdt"), taught)
    booster = GradientBoostingClassifier(
        n_estimators=fit.facts["trees"], learning_rate=1.0, max_depth=1, random_state=taught.seed
    ).fit(unit_counts(fit.model.vocabulary, taught.train.documents), taught.train.labels)
    asked = taught.validation.documents
    expected = booster.predict_proba(unit_counts(fit.model.vocabulary, asked))
    np.testing.assert_allclose(softmax(fit.model.scores(asked), axis=1), expected)


def test_the_discriminant_keeps_the_telling_words():
    taught = lesson(1000, noise=0.2)
    model = discriminant_logistic.fit(recipe("lda-logreg", kept_words=12), taught).model
    verdicts = word_ids(pl.Series(VERDICTS["negative"] + VERDICTS["positive"]))
    assert set(model.vocabulary.ids) == set(verdicts)


@pytest.mark.parametrize(
    ("mask", "lines"),
    [
        (True, [[1, 4, 0, 0], [1, 5, 2, 4], [1, 0, 0, 0]]),
        (False, [[0, 0, 1, 4], [1, 5, 2, 4], [0, 0, 0, 1]]),
    ],
)
def test_a_window_marks_the_start_and_keeps_the_end(mask, lines):
    vocabulary = Vocabulary(word_ids(pl.Series(["good", "bad"])))
    numbered = vocabulary.number(documents(["good", "good bad other good", ""]).tokens)
    assert Window(3, mask).lines(numbered, np.arange(3)).tolist() == lines


@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORKS[:4])
def test_an_exported_lstm_agrees_with_keras(name, caplog):
    from sentiflow.models.keras_export import exported
    from sentiflow.models.keras_training import start
    from sentiflow.models.recurrent_networks import build_network

    start(seed=0)
    network = build_network(recipe(name, embedding_range=1.0), ids=9, classes=3)
    lines = np.int32([[1, 4, 5, 6, 7], [1, 8, 2, 0, 0]])
    expected = network(lines).numpy()
    np.testing.assert_allclose(exported(network)(lines), expected, atol=1e-5)
    assert "failed" not in caplog.text


@pytest.mark.slow
def test_the_small_lstm_has_the_size_of_its_reference():
    from sentiflow.models.recurrent_networks import build_network

    assert build_network(recipe("small-lstm"), 129_892, classes=2).count_params() == 4_209_845


@pytest.mark.slow
def test_the_small_lstm_trains_on_short_texts_but_knows_every_word():
    texts = [*reviews(40)["text"], "splendid " * 51]
    rows = Examples(documents(texts), np.arange(41) % 2, 2)
    result = train("small-lstm", rows, examples(10), epochs=1)
    assert result.record["facts"]["trained_rows"] == 40
    assert word_ids(pl.Series(["splendid"]))[0] in result.classifier.model.vocabulary.ids


@pytest.mark.slow
def test_training_stops_when_validation_loss_stops_falling():
    taught = lesson()
    contrary = Examples(taught.validation.documents, 1 - taught.validation.labels, 2)
    record = train("bilstm", taught.train, contrary, patience=2).record
    assert len(record["curves"]["validation_loss"]) == record["facts"]["best_epoch"] + 2 < 10


@pytest.mark.parametrize(
    ("punctuation", "expected"),
    [
        (True, ["it", "'", "s", "so-so", ",", "$", "3.50", "!"]),
        (False, ["it", "s", "so-so", "3.50"]),
    ],
)
def test_toktok_tokens(punctuation, expected):
    settings = TOKENS.model_copy(update={"toktok": True, "punctuation": punctuation})
    words, offsets = spelled_tokens(pl.Series(["", "It's so-so, $3.50!", "", "😀"]), settings)
    assert words.to_list() == [*expected, "😀"]
    assert np.diff(offsets).tolist() == [0, len(expected), 0, 1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"Good 1 2\r\n. . . 0 0\r\ngood 9 9\r\nbad 3 4\r\n\r\n"),
        ("word2vec.txt", b"2 2\ngood 1 2 \nbad 3 4 \n"),
        (
            "word2vec.bin",
            b"2 2\ngood %b\nbad %b\n" % tuple(map(bytes, np.float32([[1, 2], [3, 4]]))),
        ),
    ],
)
def test_a_text_becomes_the_mean_of_its_vectors_from_a_file(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    words = mean_vectors.WordVectors(*read_vectors(tmp_path / name, most=10))
    assert words.means(documents(["Good unheard bad", "unheard"])).tolist() == [[2, 3], [0, 0]]
    assert len(read_vectors(tmp_path / name, most=1)[1]) == FIRST_WORD + 1


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
@pytest.mark.parametrize("content", [None, b"", b"not a vector\n", b"a 1 2\nb 1\n", b"a 1 nan\n"])
def test_a_bad_vector_file_is_named(name, content, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SentiflowError, match=name):
        mean_vectors.fit(recipe("word2vec-mlp", vectors_file=str(tmp_path / name)), lesson(8))


@pytest.mark.slow
def test_vectors_from_a_file_carry_over_to_words_never_trained_on(tmp_path):
    moods = {"negative": "1 0", "positive": "0 1"}
    lines = [f"{word} {vector}" for mood, vector in moods.items() for word in VERDICTS[mood]]
    (tmp_path / "glove.txt").write_text("\n".join([*lines, "ghastly 1 0", "splendid 0 1"]))
    taught = lesson()
    path = str(tmp_path / "glove.txt")
    classifier = train(
        "word2vec-mlp", taught.train, taught.validation, vectors_file=path
    ).classifier
    assert classifier.score(pl.Series(["Ghastly", "Splendid"])).argmax(axis=1).tolist() == [0, 1]
