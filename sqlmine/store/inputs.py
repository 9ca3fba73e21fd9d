"""What a job reads."""

import glob
import os
import re
from pathlib import Path

from sqlmine.export import SUFFIXES


def files_named_in(query: str) -> list[Path]:
    """The files that a query may read, as in FROM 'sales.csv'."""
    names = re.findall(r"""'((?:[^']|'')*)'|"([^"]*)"|([\w./]+)""", query)
    patterns = {"".join(name).replace("''", "'") for name in names}
    return [
        Path(match)
        for pattern in patterns
        if pattern.lower().endswith(SUFFIXES)
        for match in glob.glob(os.path.expanduser(pattern), recursive=True)  # noqa: PTH111, PTH207
    ]
