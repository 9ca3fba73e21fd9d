"""The options of a page of pictures."""

from sqlmine.messages import Error
from sqlmine.options import Options, option, options


@options
class ReportOptions(Options):
    features: tuple[str, ...] = option(
        str,
        "An axis of the decision map; by default the two numbers that part the classes best.",
        repeats=True,
        flag="--feature",
        metavar="COL",
    )

    def check(self) -> None:
        if len(self.features) not in (0, 2):
            raise Error("The decision map has two axes. Give --feature for two different columns.")
