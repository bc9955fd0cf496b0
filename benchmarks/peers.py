"""What a competent user would train instead. Each goes from raw texts, and gets every core."""

import tempfile
from collections.abc import Callable
from multiprocessing import get_context
from typing import Any

import numpy as np
import polars as pl

Predict = Callable[[list[str]], Any]

_CORES = pl.thread_pool_size()
_inherited: list[Predict] = []


def fasttext(
    train: pl.DataFrame, *, epochs: int = 25, rate: float = 0.1, han: bool = False
) -> Predict:
    from fasttext import train_supervised

    def spaced(texts: pl.Series) -> pl.Series:
        plain = texts.str.to_lowercase().str.replace_all(r"<br />|\n", " ")
        marks = r"""([.,!?'()/"\p{Han}])""" if han else r"""([.,!?'()/"])"""
        return plain.str.replace_all(marks, " $1 ")

    rows = train.sample(fraction=1, shuffle=True, seed=0)  # it learns in the order of the file
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*("__label__" + rows["label"] + " " + spaced(rows["text"])), sep="\n", file=file)
        file.flush()
        options = {"wordNgrams": 2, "dim": 20, "thread": _CORES, "verbose": 0}
        model = train_supervised(file.name, epoch=epochs, lr=rate, **options)

    def predict(lines: list[str]) -> list[str]:
        return [label.removeprefix("__label__") for (label,) in model.predict(lines)[0]]

    shared_out = _on_every_core(predict)
    return lambda texts: shared_out(spaced(pl.Series(texts)).to_list())


def tfidf_pipeline(analyzer: str = "word", min_df: int = 2, balanced: bool = False) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    words = TfidfVectorizer(ngram_range=(1, 2), min_df=min_df, sublinear_tf=True, analyzer=analyzer)
    weights = "balanced" if balanced else None
    return make_pipeline(words, LogisticRegression(C=10, max_iter=1000, class_weight=weights))


def tfidf(train: pl.DataFrame, **options: Any) -> Predict:
    pipeline = tfidf_pipeline(**options).fit(train["text"].to_list(), train["label"].to_list())
    return _on_every_core(pipeline.predict)


def keras_lstm(train: pl.DataFrame) -> Predict:
    """The network of Keras's text classification guides, stopped early on validation rows."""
    import keras
    from keras import layers

    rows = train.sample(fraction=1, shuffle=True, seed=0)
    names, labels = np.unique(rows["label"].to_numpy(), return_inverse=True)
    keras.utils.set_random_seed(0)
    number = layers.TextVectorization(20_000, output_sequence_length=300)
    texts = rows["text"].str.replace_all("<br />", " ").to_list()
    number.adapt(texts)
    network = keras.Sequential(
        [layers.Embedding(20_000, 128, mask_zero=True), layers.LSTM(64), layers.Dense(len(names))]
    )
    network.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    stop = keras.callbacks.EarlyStopping(patience=1, restore_best_weights=True)
    network.fit(number(texts), labels, 64, 5, 0, [stop], validation_split=0.1)

    def predict(texts: list[str]) -> Any:
        words = number([text.replace("<br />", " ") for text in texts])
        return names[network.predict(words, batch_size=256, verbose=0).argmax(axis=1)]

    return predict


def _on_every_core(predict: Predict) -> Predict:
    """For a library that predicts on one thread: each core gets a process that holds the model."""
    number = len(_inherited)
    _inherited.append(predict)
    pool = get_context("fork").Pool(_CORES)

    def shared_out(texts: list[str]) -> Any:
        size = -(-len(texts) // _CORES)
        parts = [(number, texts[at : at + size]) for at in range(0, len(texts), size)]
        return np.concatenate(pool.starmap(_call, parts))

    return shared_out


def _call(number: int, texts: list[str]) -> Any:
    return _inherited[number](texts)
