"""Prints pip constraints that hold each dependency at the lowest version that is declared."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"].values()
for requirement in [*project["dependencies"], *(each for extra in extras for each in extra)]:
    if bound := re.fullmatch(r"([\w-]+)(\[.*\])?>=([\d.]+)", requirement):
        print(f"{bound[1]}=={bound[3]}")
