"""The geometry of a chart. The page draws it as SVG, so the browser sets names in any script."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sentiflow.arrays import Floats

_MOST_POINTS = 200
_MOST_TICKS = 5


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[float]
    spell: Callable[[float], str]
    log: bool = False

    @classmethod
    def linear(
        cls,
        title: str,
        values: Iterable[float],
        spell: Callable[[float], str] = "{:,g}".format,
        finest: float = 0.001,
    ) -> Self:
        least, *_, most = sorted(list(values) * 2)
        rough = max((most - least) / _MOST_TICKS, finest)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.999)
        last = math.ceil(most / step - 1e-6)
        first = min(math.floor(least / step + 1e-6), last - 1)
        ticks = [round(step * number, 9) for number in range(first, last + 1)]
        return cls(title, ticks[0], ticks[-1], ticks, spell)

    @classmethod
    def percent(cls, title: str, shares: Iterable[float] = (0, 1)) -> Self:
        return cls.linear(title, shares, "{:.0%}".format, finest=0.01)

    @classmethod
    def logarithmic(cls, title: str, values: Sequence[float]) -> Self:
        first = math.floor(math.log10(max(min(values), 1)))
        last = max(math.ceil(math.log10(max(*values, 1))), first + 1)
        ticks = [10.0**power for power in range(first, last + 1)]
        return cls(title, ticks[0], ticks[-1], ticks, "{:,.0f}".format, log=True)

    def place(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        scale: Callable[[ArrayLike], Floats] = np.log if self.log else np.asarray
        within = scale(np.clip(values, self.low, self.high))
        return (within - scale(self.low)) / (scale(self.high) - scale(self.low))


@dataclass(frozen=True)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    tone: int = 0
    """Its colour's number."""
    style: str = "line"
    """line, dotted (a line with its points), guide, or spot (named points)."""


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]

    def points(self, series: Series) -> list[list[float]]:
        """As shares of the width from the left, and of the height from the top."""
        places = np.column_stack([self.x.place(series.x), 1 - self.y.place(series.y)])
        kept = np.unique(np.linspace(0, len(places) - 1, _MOST_POINTS).round().astype(int))
        return list(places[kept].tolist())

    def name_heights(self, line: float) -> dict[str, float]:
        """Where each spot's name goes, so that neighbours stay `line` apart."""
        spots = {each.name: self.points(each)[0] for each in self.series if each.style == "spot"}
        placed: list[tuple[float, float, str]] = []
        for name, (x, y) in sorted(spots.items(), key=lambda spot: spot[1][1]):
            floor = max((at + line for near, at, _ in placed if abs(near - x) < 0.25), default=y)
            placed.append((x, max(y, floor), name))
        return {name: y for _, y, name in placed}
