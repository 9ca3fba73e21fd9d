"""Where a source could mean several things, the job stops and offers the options for each."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sqlmine.messages import Error
from sqlmine.options import many
from sqlmine.options.baskets import BasketOptions


@dataclass(frozen=True)
class Choice:
    meaning: str
    """Completes "If ..."."""
    options: Mapping[str, Any]
    """They take the place of any that were given, and None takes one away."""

    def flags(self) -> Iterator[str]:
        for name, given in self.options.items():
            flag = BasketOptions.flag(name)
            if given is True:
                yield flag
                continue
            for value in map(str, [given] if isinstance(given, int) else many(given)):
                yield from [f"{flag}={value}"] if value.startswith("-") else [flag, value]

    def applied_to(self, arguments: Sequence[str]) -> list[str]:
        """A command line with these options."""
        replaced = {BasketOptions.flag(name): given for name, given in self.options.items()}
        words = iter(arguments)
        before_dashes, kept = takewhile(lambda word: word != "--", words), []
        for word in before_dashes:
            if word.partition("=")[0] not in replaced:
                kept.append(word)
            elif word in replaced and replaced[word] is not True:
                next(before_dashes, None)  # its value
        rest = list(words)
        return [*kept, *self.flags(), *(["--", *rest] if rest else [])]


class UnsettledError(Error):
    """Only the user can say which of the choices holds."""

    def __init__(self, problem: str, choices: Sequence[Choice] = ()) -> None:
        self.problem, self.choices = problem, choices
        offers = (f"If {each.meaning}, use {_joined(each.flags())}" for each in choices)
        super().__init__("\n".join([problem, *offers]))

    def with_command(self, arguments: Sequence[str]) -> str:
        """The message, with the command that was typed completed for each choice."""
        offers = [f"If {c.meaning}:\n  {_joined(c.applied_to(arguments))}" for c in self.choices]
        return ("\n" if len(offers) > 1 else " ").join([self.problem, *offers])


class MisusedError(UnsettledError):
    """The doubt lies in the options, and not in the source."""


def _joined(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
