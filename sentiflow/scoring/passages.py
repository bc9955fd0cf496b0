"""A review as its reader saw it, cut into the words that an explanation can point at."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import polars as pl

from sentiflow.text.characters import LETTER, PUNCTUATION, SPACE, STANDALONE, character_kinds
from sentiflow.text.cleaning import clean

Span = tuple[int, int]

# What a reader sees as one character: a letter with its accents, a flag, a family of emoji.
_GLYPH = r"\p{Regional_Indicator}{2}|.(?:\p{Grapheme_Extend}|\p{Emoji_Modifier}|\u200d\p{So}?)*"
_SHAPES = {SPACE: " ", LETTER: "a", PUNCTUATION: "!", STANDALONE: "#"}
# Over those shapes: "don't", a character of a script without spaces, or a face such as ":)".
_WORD = re.compile(r"a+(?:'a+)*|#|!{2,}")


@dataclass(frozen=True)
class Passage:
    text: str
    spans: list[Span]
    words: list[str]
    """In lower case, one for each span."""

    @classmethod
    def of(cls, raw: pl.Series) -> Self:
        cleaned = clean(raw)
        text, glyphs = cleaned.item(), cleaned.str.extract_all(_GLYPH).item().to_list()
        starts = [0, *accumulate(map(len, glyphs))]
        found = _WORD.finditer("".join(map(_shape, glyphs)))
        spans = [(starts[word.start()], starts[word.end()]) for word in found]
        return cls(text, spans, [text[start:end].lower() for start, end in spans])

    def span(self, run: range) -> Span:
        return self.spans[run[0]][0], self.spans[run[-1]][1]

    def is_unbroken(self, run: range) -> bool:
        """Whether nothing but spaces stands between these words."""
        gaps = (self.text[self.spans[at][1] : self.spans[at + 1][0]] for at in run[:-1])
        return not "".join(gaps).strip()

    def repeats(self, run: range) -> list[range]:
        """Every place where the same words stand, this one included."""
        words, size = self.words[run.start : run.stop], len(run)
        starts = (at for at, word in enumerate(self.words) if word == words[0])
        return [range(at, at + size) for at in starts if self.words[at : at + size] == words]

    def without(self, places: Iterable[int]) -> str:
        kept, resume = [], 0
        for start, end in (self.spans[place] for place in sorted(places)):
            kept.append(self.text[resume:start])
            resume = end
        return " ".join([*kept, self.text[resume:]])


def _shape(glyph: str) -> str:
    kinds = character_kinds()
    return glyph if glyph == "'" else _SHAPES[kinds[min(ord(glyph[0]), len(kinds) - 1)]]
