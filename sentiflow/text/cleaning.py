"""Turn a review into the text that its reader saw: no markup, plain characters, single spaces."""

import html
import re
from html.entities import html5

import polars as pl

# Only these make a tag. "<3", "<sigh>" and "a<b" are things that people write.
_ELEMENTS = (
    "a|abbr|article|b|big|blockquote|body|button|center|cite|code|dd|del|div|dl|dt|em|figure|font"
    "|footer|h[1-6]|head|header|hr|html|i|iframe|img|ins|kbd|li|link|mark|meta|nav|o:p|ol|p|pre|q|s"
    "|script|section|small|span|strike|strong|style|sub|sup|table|tbody|td|th|thead|title|tr|tt|u|ul"
)
_SPACE = r"[ \t\r\n]"
_LINE_BREAK = rf"<[bB][rR]{_SPACE}*/?>"
_OTHER_TAG = (
    rf"</?(?i:{_ELEMENTS}){_SPACE}*/?>|<(?i:{_ELEMENTS}|br){_SPACE}[^<>=]*=[^<>]*>"
    r"|</[bB][rR]>|<!--[^<>]*-->|<!(?i:doctype)[^<>]*>"
)
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});"
_MARKUP_OR_STRAY = re.compile(rf"(?P<tag>{_LINE_BREAK}|{_OTHER_TAG})|(?P<entity>{_ENTITY})|[<&]")


def _single_spaces(text: pl.Expr) -> pl.Expr:
    # Two searches for literals are several times faster than one for any run of white space.
    return text.str.replace_all(r"[\t-\r]", " ").str.replace_all("  +", " ").str.strip_chars()


# Built once and run as one query: for a single review, Polars's overhead is most of the cost.
_TEXT = pl.col("text")
_FIRST_PASS = [
    _single_spaces(_TEXT.str.replace_all(_LINE_BREAK, " ")),
    _TEXT.str.contains(f"{_OTHER_TAG}|{_ENTITY}").alias("marked up"),
    (_TEXT.str.len_bytes() != _TEXT.str.len_chars()).alias("beyond ASCII"),
]
_PLAIN_CHARACTERS = _single_spaces(
    _TEXT.str.replace_all("[‘’´]", "'").str.normalize("NFKC").str.replace_all(r"[^\S ]", " ")
)


def clean(texts: pl.Series) -> pl.Series:
    """Most rows hold no markup but line breaks; only the others pay for an HTML parser."""
    texts = texts.fill_null("") if texts.has_nulls() else texts
    plain, marked_up, unusual = texts.to_frame("text").select_seq(_FIRST_PASS)
    if marked_up.any():
        parsed = [strip_markup(text) for text in texts.filter(marked_up)]
        plain, unusual = plain.scatter(marked_up.arg_true(), parsed), unusual | marked_up
    if unusual.any():
        plain = plain.scatter(unusual.arg_true(), normalize(plain.filter(unusual)))
    return plain


def strip_markup(text: str) -> str:
    from bs4 import BeautifulSoup

    markup = _MARKUP_OR_STRAY.sub(_escape_stray, text)
    # Wrapped, so that the parser does not warn about a review that looks like a URL.
    return BeautifulSoup(f"<div>{markup}</div>", "html.parser").get_text(" ")


def normalize(texts: pl.Series) -> pl.Series:
    return texts.to_frame("text").select_seq(_PLAIN_CHARACTERS).to_series()


def _escape_stray(match: re.Match[str]) -> str:
    found = match[0]
    is_entity = match["entity"] and (found[1] == "#" or found[1:] in html5)
    return found if match["tag"] or is_entity else html.escape(found)
