import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from samples import documents, examples, lesson
from tiny_encoder import encoder_settings, write_encoder

from sentiflow.models import encoder
from sentiflow.models.bert.embedder import Embedder
from sentiflow.models.family import LeftOutError


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path / "tiny")


def embed(embedder, texts, cache):
    return np.concatenate(list(embedder.vectors(replace(documents(texts), cache=cache))))


@pytest.mark.parametrize("classes", [2, 3])
def test_it_learns_from_sixty_rows(folder, classes):
    model = encoder.fit(encoder_settings(folder), lesson(60, classes=classes)).model
    test = examples(90, classes=classes, seed=3)
    assert np.mean(model.scores(test.documents).argmax(axis=1) == test.labels) > 0.95


def test_the_head_learns_from_a_capped_number_of_rows(folder):
    assert encoder.fit(encoder_settings(folder, head_rows=50), lesson()).facts["head_rows"] == 50


def test_too_much_text_leaves_it_to_the_blend(folder):
    with pytest.raises(LeftOutError, match="only inside the blend"):
        encoder.fit(encoder_settings(folder, max_tokens=1000), lesson())


def test_a_score_does_not_depend_on_the_batch(folder):
    model = encoder.fit(encoder_settings(folder), lesson(60)).model
    texts = ["", "😀", "great " * 500, "[SEP]", *examples(250).documents.cleaned]
    alone = np.concatenate([model.scores(documents([text])) for text in texts])
    assert np.isfinite(alone).all()
    assert (model.scores(documents(texts)) == alone).all()
    assert model.scores(documents([])).shape == (0, 2)


def test_a_saved_model_stands_alone(folder, tmp_path):
    model = encoder.fit(encoder_settings(folder), lesson(60)).model
    model.save(tmp_path)
    shutil.rmtree(folder)
    script = """
import sys, pathlib, polars
from sentiflow.models.encoder import Documents, load
print(load(pathlib.Path()).scores(Documents(polars.Series(["great"]), None, 3)).tolist())
assert not {"sklearn", "onnx", "huggingface_hub"} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == str(model.scores(documents(["great"])).tolist())


def test_only_new_texts_are_encoded(folder, tmp_path):
    embedder, cache = Embedder.pretrained(str(folder), "", 32), tmp_path / "cache"
    fresh = embed(embedder, ["great", "awful"], None)
    assert (embed(embedder, ["great"], cache) == fresh[0]).all()
    with closing(sqlite3.connect(next(cache.iterdir()))) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(length(vector))")
    recalled, encoded = embed(embedder, ["great", "awful"], cache)
    assert not recalled.any()
    assert (encoded == fresh[1]).all()


def test_whatever_changes_a_vector_misses_the_cache(folder, tmp_path):
    usual = Embedder.pretrained(str(folder), "", 32)
    revised = Embedder.pretrained(str(write_encoder(folder, seed=1)), "", 32)
    texts = ["great film " * 40]
    for embedder in [usual, revised, replace(usual, prefix="awful "), replace(usual, window=16)]:
        assert (embed(embedder, texts, tmp_path / "cache") == embed(embedder, texts, None)).all()


@pytest.mark.parametrize("kept", [0, 100, 4096, 9000])
def test_a_damaged_cache_is_started_afresh(folder, tmp_path, kept):
    embedder, cache = Embedder.pretrained(str(folder), "", 32), tmp_path / "cache"
    texts = examples(100).documents.cleaned
    before = embed(embedder, texts, cache)
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size, b"?"))
    assert (embed(embedder, texts, cache) == before).all()


def test_a_writer_killed_midway_leaves_the_cache_whole(folder, tmp_path):
    embedder, cache = Embedder.pretrained(str(folder), "", 32), tmp_path / "cache"
    texts = examples(200).documents.cleaned
    before = embed(embedder, texts, cache)
    script = """
import os, signal, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE vectors SET vector = zeroblob(5000)")
os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.call([sys.executable, "-c", script, *cache.iterdir()]) == -signal.SIGKILL
    assert (embed(embedder, texts, cache) == before).all()
