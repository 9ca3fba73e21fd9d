"""Refuses a search that would explode, before the time and memory are spent."""

from sqlmine.messages import Error

# Pairs within baskets are only counted, never kept, so many more of them are affordable.
PAIRS_PER_RESULT = 100


def refuse_above(limit: int, number: float, what: str, way_out: str) -> None:
    if number > limit:
        size = f"{number:,.0f}" if number < 1e15 else f"{number:.1e}"
        raise Error(
            f"This would take at least {size} {what}, and the limit is {limit:,}. "
            f"{way_out}, or raise --max-results."
        )
