"""From two models' out-of-fold scores: when to ask the second, and how to combine them."""

from dataclasses import dataclass

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.models.cascade import margins
from sentiflow.models.stacking import Affine, fit_log_odds, log_losses

_GAIN_KEPT = 0.99
_LOSS_CUT_WORTH_THE_TIME = 0.05


@dataclass(frozen=True)
class Mix:
    mixer: Affine
    sure_margin: float
    """0 if the second model is never worth asking, infinite if it always is."""
    second_is_stronger: bool


def fit_mix(first: Floats, second: Floats, labels: Ints, classes: int) -> Mix:
    """The weaker model gets a say only if it helps by more than chance would.

    The second is slow, so if it is the weaker, it must also help by enough to matter.
    """
    both = np.hstack([first, second])
    mixer = fit_log_odds(both, labels, classes)
    first_loss, second_loss, mixed_loss = (
        log_losses(scores, labels) for scores in (first, second, mixer(both))
    )
    second_is_stronger = bool(second_loss.sum() < first_loss.sum())
    gains = (second_loss if second_is_stronger else first_loss) - mixed_loss
    price = 0 if second_is_stronger else _LOSS_CUT_WORTH_THE_TIME * first_loss.sum()
    if gains.sum() > max(2 * np.linalg.norm(gains), price):
        sure_margin = _margin_holding_the_gain(margins(first), first_loss - mixed_loss)
    elif second_is_stronger:
        mixer = Affine(np.eye(classes, 2 * classes, k=classes), np.zeros(classes))
        sure_margin = np.inf
    else:
        sure_margin = 0.0
    return Mix(mixer, sure_margin, second_is_stronger)


def _margin_holding_the_gain(leads: Floats, gains: Floats) -> float:
    order = np.argsort(leads, kind="stable")
    running = np.cumsum(gains[order])
    last = leads[order][np.argmax(running >= _GAIN_KEPT * running.max())]
    return float(leads[leads > last].min(initial=np.inf))
