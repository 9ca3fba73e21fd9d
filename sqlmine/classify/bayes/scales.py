"""The scale on which a number is modelled."""

from dataclasses import dataclass

import numpy as np

from sqlmine.classify.bayes.densities import Array


@dataclass(frozen=True)
class Scale:
    """By default a number is taken as it is. sql/bayes/columns.sql applies a scale in SQL."""

    log_unit: float | None = None
    """If set, x becomes asinh(x / log_unit): a logarithm that takes 0 and negative values too."""
    least: float | None = None
    greatest: float | None = None
    """The fences, in the number's own units. A value beyond them is wild, and counts as missing."""

    @property
    def is_fenced(self) -> bool:
        return self.least is not None

    def applied(self, values: Array) -> Array:
        """NaN for a wild value."""
        if self.least is not None and self.greatest is not None:
            values = np.where((self.least <= values) & (values <= self.greatest), values, np.nan)
        return np.arcsinh(values / self.log_unit) if self.log_unit else values

    def restored(self, values: Array) -> Array:
        """From this scale to the number's own units."""
        return np.sinh(values) * self.log_unit if self.log_unit else values


AS_IT_IS = Scale()
