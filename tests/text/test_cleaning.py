import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentiflow.text.cleaning import clean, normalize, strip_markup


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("Good.<br /><br />Bad.", "Good. Bad."),
        ('<p class="x">Not <B>bad</B></p><script>alert(1)</script>', "Not bad"),
        ("Tom &amp; Jerry&#39;s &lt;3 <!-- hidden -->", "Tom & Jerry's <3"),
        (
            "I <3 it <sigh> <i love it> a<b, AT&T &nosuch; <i>x</i>",
            "I <3 it <sigh> <i love it> a<b, AT&T &nosuch; x",
        ),
        ("don’t\u00a0 ＢＵＹ\n😀 10/10 好吃", "don't BUY 😀 10/10 好吃"),
        (None, ""),
    ],
)
def test_markup_goes_and_what_people_wrote_stays(raw, cleaned):
    assert clean(pl.Series([raw], dtype=pl.String)).item() == cleaned


PIECES = st.sampled_from(
    [*"<>&;/=! \n#3é", "<br>", "<BR />", "<b", "<b>", "</b>", "br", "amp", "&amp;", "<!--", "-->"]
) | st.text(max_size=3)


@settings(max_examples=400)
@given(st.lists(st.lists(PIECES, max_size=10).map("".join), min_size=1, max_size=4))
def test_the_columnar_path_agrees_with_beautifulsoup(texts):
    parsed = normalize(pl.Series([strip_markup(text) for text in texts]))
    assert clean(pl.Series(texts)).to_list() == parsed.to_list()
