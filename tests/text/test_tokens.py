import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from samples import TOKENS, documents

from sentiflow.text.fingerprints import repeat_keys, text_keys
from sentiflow.text.tokens import spelled_tokens, token_ids, word_ids


def tokens(text, **changes):
    return spelled_tokens(pl.Series([text]), TOKENS.model_copy(update=changes))[0].to_list()


def test_negations_emoji_digits_and_other_scripts_survive():
    assert tokens("Don't 'buy' 2! <3 ❤️👍 很好 Отлично अच्छा") == [
        *("don't", "'", "buy", "'", "2", "!", "<", "3", "❤", "👍", "很", "好", "отлично", "अच्छा")
    ]


def test_stop_words_stems_and_punctuation_are_settings():
    text = "The actors were not running!"
    assert tokens(text, stop_words="drop", punctuation=False) == ["actors", "not", "running"]
    assert tokens(text, stop_words="drop-all", stem=True) == ["actor", "run", "!"]


@given(st.lists(st.text(max_size=30), max_size=5))
def test_ids_match_spellings_and_do_not_depend_on_neighbours(texts):
    column = pl.Series(texts, dtype=pl.String)
    together = token_ids(column, TOKENS)
    assert np.array_equal(together.values, word_ids(spelled_tokens(column, TOKENS)[0]))
    for row in range(len(texts)):
        assert np.array_equal(together[row], token_ids(column[row : row + 1], TOKENS).values)


def test_ngrams_are_distinct_and_keep_word_order():
    repeated, forwards, backwards = (documents([t]).ngrams[0] for t in ["a a a a", "a b", "b a"])
    assert len(repeated) == 3
    assert len(set(forwards) & set(backwards)) == 2


def test_repeats_share_a_key():
    same = ["Love it!", "love  it", "RT @fan: LOVE it... https://t.co/x", "Love<br />it"]
    assert len(set(repeat_keys(pl.Series(same)))) == 1
    assert len(set(repeat_keys(pl.Series(["love it", "love it 😡", "love it 2"])))) == 3
    assert len(set(text_keys(pl.Series(["ok :)", "OK  :)", "ok :("])))) == 2


def test_stored_hashes_never_change():
    text = documents(["Not bad 好"])
    assert text.tokens.values.tolist() == [81021267, 318783137, 2088265053]
    assert text.ngrams.values.tolist() == [13716720, 5629713, 244832, 11849985, 5646291, 4573478]
    assert text_keys(text.cleaned).tolist() == [12140052426995217173]
