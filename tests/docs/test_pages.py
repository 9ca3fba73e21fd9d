"""The manual is true: its examples run, print what it shows, and cover the program.

Each page runs in a folder where `sqlmine demo` has run. A `text` block straight after an `sh` block
is its output. A block after `<!-- not run -->` needs a server, or installs the project.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine
from tests.conftest import LAUNCHER
from tests.docs import keywords, reference

ROOT = LAUNCHER.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(
    r"^(<!-- not run -->\n)?```(sh|python|sql)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S
)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with sqlmine.connect(path := tmp_path_factory.mktemp("demo") / "sqlmine.duckdb") as db:
        db.demo()
    return path


def shell(script, folder):
    environment = {name: value for name, value in os.environ.items() if name != "SQLMINE_DB"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = f'sqlmine() {{ "{sys.executable}" "{LAUNCHER}" "$@"; }}\n'
    done = subprocess.run(
        ["bash", "-ec", program + script],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, demo, tmp_path, monkeypatch):
    shutil.copy(demo, tmp_path)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for is_skipped, language, code, shown in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if is_skipped:
            continue
        if language == "python":
            exec(code, namespace)
        elif language == "sql":
            assert shell(f"duckdb -bail sqlmine.duckdb <<'END'\n{code}END", tmp_path)
        else:
            printed = shell(code, tmp_path)
            assert shown in ("", printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_command_reference_and_the_keywords_are_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert keywords.MODULE.read_text(encoding="utf-8") == keywords.module()


def test_every_command_has_an_example():
    for name, command in reference.commands():
        assert reference.example(command).startswith(name)


def test_every_measure_has_a_formula(db):
    columns = db.rules([["a", "b"]], min_count=1, measures="all").columns
    page = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [name for name in columns if f"| `{name}` |" not in page] == ["antecedent", "consequent"]
