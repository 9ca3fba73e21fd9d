"""The shapes of a Parzen window that end at its edge, as functions of r = distance / width ≤ 1.

To add a kernel, add a line. The Gaussian, which has no edge, is in classify/neighbours/parzen.py.
"""

from collections.abc import Callable
from typing import Any

COMPACT_KERNELS: dict[str, Callable[[Any], Any]] = {
    "rectangular": lambda r: 0.5,
    "triangular": lambda r: 1 - r,
    "epanechnikov": lambda r: 0.75 * (1 - r * r),
    "quartic": lambda r: 15 / 16 * (1 - r * r) ** 2,
}
