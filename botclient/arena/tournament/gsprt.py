"""The generalised sequential probability ratio test, for the mean of samples whose spread is not known."""

import math
from collections.abc import Iterable
from typing import Literal

Verdict = Literal["h0", "h1", "undecided"]

LEAST_SAMPLES = 6
"""With fewer, the spread is too uncertain for any verdict."""

_LEAST_DEVIATION = 1e-3  # samples that all came out alike do not make a mean certain


class Gsprt:
    """Decides between "the mean is `h0`" and "the mean is `h1`".

    `alpha` is the chance of the verdict "h1" when the mean is `h0`, and `beta` that of "h0" when it is `h1`.
    """

    def __init__(self, h0: float, h1: float, *, alpha: float, beta: float) -> None:
        self._h0, self._h1 = h0, h1
        # Wald's bounds without their factors 1 - alpha and 1 - beta, which leaves room for estimating the spread.
        self.lower = math.log(beta)
        """The log-likelihood ratio at which `h0` is accepted."""
        self.upper = -math.log(alpha)
        """The log-likelihood ratio at which `h1` is accepted."""
        self.samples: list[float] = []
        """Those so far."""
        self._squares_from_h0 = self._squares_from_h1 = _LEAST_DEVIATION**2

    def add(self, samples: Iterable[float]) -> None:
        """Take more samples in."""
        for sample in samples:
            self.samples.append(sample)
            self._squares_from_h0 += (sample - self._h0) ** 2
            self._squares_from_h1 += (sample - self._h1) ** 2

    @property
    def llr(self) -> float:
        """The log-likelihood ratio of two normal laws, each with the spread that fits it best.

        One sample is not counted, for that fit.
        """
        freedom = max(len(self.samples) - 1, 0)
        return freedom / 2 * math.log(self._squares_from_h0 / self._squares_from_h1)

    @property
    def verdict(self) -> Verdict:
        """What the samples so far decide. Stop at the first that is not "undecided"."""
        if len(self.samples) < LEAST_SAMPLES:
            return "undecided"
        if self.llr >= self.upper:
            return "h1"
        return "h0" if self.llr <= self.lower else "undecided"
