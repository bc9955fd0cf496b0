import random
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import VERDICTS, documents, reviews
from serving import save, trained

from sentiflow.cli import sentiflow
from sentiflow.models.family import Examples, Model
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.scoring.explanation import explain
from sentiflow.scoring.passages import Passage
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace


def learned_from(name, texts, labels):
    rows = Examples(documents(texts), np.array(labels).astype(int), 2)
    held = np.arange(len(rows)) % 5 == 0
    parts = rows.take(np.flatnonzero(~held)), rows.take(np.flatnonzero(held))
    return Predictor(train_classifier(name, default_params(), *parts, ["-", "+"]).classifier)


def leaning(explanation, word):
    return next(each.towards for each in explanation.phrases if word in each.text)


def test_phrases_push_each_way():
    found = explain(trained(), "It was great and superb. The lamp was <b>awful</b>.")
    assert found.prediction.label == "positive"
    assert (leaning(found, "superb"), leaning(found, "awful")) == ("positive", "negative")
    assert all((each.weight > 0) == (each.towards == "positive") for each in found.phrases)


def test_a_phrase_against_names_the_class_that_it_favours():
    found = explain(trained(labels=tuple(VERDICTS)), "great, superb, lovely, average, awful")
    assert (leaning(found, "average"), leaning(found, "awful")) == ("neutral", "negative")


def test_a_repeated_word_is_not_hidden_by_its_repeats():
    top = explain(trained(), "Awful, xx, awful, xx, awful, xx").phrases[0]
    assert (top.text, len(top.spans)) == ("Awful", 3)


def test_scripts_without_spaces_are_explained():
    texts = [
        thing + verdict for thing in "饭面汤菜鱼肉茶饼" for verdict in ["难以下咽", "非常美味"]
    ]
    found = explain(learned_from("nb", texts * 5, [0, 1] * 40), "昨天点的饺子非常美味下次见")
    assert "美味" in found.phrases[0].text or "非常" in found.phrases[0].text
    assert found.phrases[0].towards == "+"


def test_words_never_split_what_a_reader_sees_as_one_character():
    words = Passage.of(pl.Series(["Don’t 👍🏽👨‍👩‍👧🇫🇷 :( ดี, 好吃"])).words
    assert words == ["don't", "👍🏽", "👨‍👩‍👧", "🇫🇷", ":(", "ดี", "好", "吃"]


@settings(max_examples=60)
@given(st.lists(st.text() | st.sampled_from(["great", "awful", "<br>", "&lt;b&gt;", "😀"])))
def test_the_pieces_rebuild_any_text(parts):
    found = explain(trained(), " ".join(parts))
    assert found.prediction == trained().predict(" ".join(parts))[0]
    assert "".join(text for text, _ in found.pieces()) == found.text
    marked = [phrase for _, phrase in found.pieces() if phrase]
    assert len(marked) == sum(len(phrase.spans) for phrase in found.phrases)


@dataclass
class Counting:
    model: Model
    batches: list[int] = field(default_factory=list)

    def scores(self, documents):
        self.batches.append(len(documents))
        return self.model.scores(documents)


@pytest.mark.parametrize(("words", "most_variants"), [(60, 78), (300, 110), (5_000, 174)])
def test_a_long_review_costs_few_variants_and_its_one_telling_word_is_found(words, most_variants):
    counting = Counting(trained().classifier.model)
    predictor = Predictor(replace(trained().classifier, model=counting))
    filler = [f"w{number}" for number in range(words)]
    filler[words * 2 // 3] = "dreadful"
    assert "dreadful" in explain(predictor, " ".join(filler)).phrases[0].text
    assert sum(counting.batches) <= most_variants


def falls(predictor, texts):
    """How far the label's probability falls without the top phrases, and without random words."""
    draw, top, chance = random.Random(0), [], []
    for text in texts:
        found, passage = explain(predictor, text), Passage.of(pl.Series([text]))
        spans = [span for each in found.phrases[:3] if each.weight > 0 for span in each.spans]
        inside = [any(a <= start < b for a, b in spans) for start, _ in passage.spans]
        variants = [
            passage.without(np.flatnonzero(inside)),
            passage.without(draw.sample(range(len(inside)), sum(inside))),
        ]
        for record, after in zip((top, chance), predictor.predict(variants), strict=True):
            record.append(found.prediction.confidence - after.probabilities[found.prediction.label])
    return np.mean(top), np.mean(chance)


@pytest.mark.parametrize(
    "name", ["nb", "nblr", "gbdt", pytest.param("lstm", marks=pytest.mark.slow)]
)
def test_removing_the_top_phrases_matters_more_than_removing_random_words(name):
    top, chance = falls(trained(name), reviews(20, seed=7)["text"])
    assert top > max(2 * chance, 0.1)


@pytest.mark.slow
def test_it_is_faithful_on_real_long_reviews():
    from sentiflow.corpus.sample import sample_rows

    rows = sample_rows().sample(2_100, seed=0, shuffle=True)
    predictor = learned_from("nblr", rows["text"][100:], rows["label"][100:] == "positive")
    top, chance = falls(predictor, rows["text"][:100])
    print(f"probability lost: {top:.3f} without the top phrases, {chance:.3f} without random words")
    assert top > max(5 * abs(chance), 0.1)


def test_the_command_prints_the_verdict_and_the_phrases(tmp_path):
    save(trained(), Workspace(tmp_path).classifier("nblr"))

    def printed(text):
        call = ["explain", text, "--model", "nblr", "--workspace", str(tmp_path)]
        return CliRunner().invoke(sentiflow, call, catch_exceptions=False).output

    lines = printed("[red] great, lovely; awful").splitlines()
    assert lines[0].startswith("positive 0.")
    assert "[red] great, lovely; awful" in lines
    assert any(line.split()[:2] == ["awful", "negative"] for line in lines)
    assert "No phrase" in printed("")
