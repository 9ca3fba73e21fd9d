"""The benchmark: `python -m tests.benchmarks [SUITE ...]` prints Markdown tables. Linux only."""

import argparse
import logging
import multiprocessing
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlmine.classify.jobs  # noqa: F401 (imports are not timed)
from tests.benchmarks import (
    accuracy,
    advice,
    bayes,
    classifiers,
    processes,
    questions,
    reading,
    rules,
    serving,
)

SUITES = {
    "rules": rules.against_pyfim,
    "peers": rules.against_other_peers,
    "options": rules.options,
    "macros": rules.macros,
    "scale": rules.scale,
    "exploring": questions.exploring,
    "related": questions.related,
    "questions": questions.against_mining,
    "hits": advice.hit_rates,
    "knn": classifiers.knn,
    "parzen": classifiers.parzen,
    "loo": classifiers.leave_one_out,
    "serving": serving.serving,
    "outgrowing": serving.outgrowing,
    "bayes": bayes.bayes,
    "accuracy": accuracy.accuracy,
    "reading": reading.files,
    "cli": processes.command_line,
    "postgres": processes.postgres,
    "spark": processes.spark,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
parser.add_argument("--tables", type=Path, help="a folder that keeps the input tables between runs")
arguments = parser.parse_args()

logging.getLogger("sqlmine").setLevel(logging.ERROR)
warnings.simplefilter("ignore")
with TemporaryDirectory() as scratch:
    for suite in arguments.suites or SUITES:
        # In a process of its own, so that what it leaves in memory does not burden the next.
        folder = arguments.tables or Path(scratch)
        process = multiprocessing.get_context("fork").Process(target=SUITES[suite], args=[folder])
        process.start()
        process.join()
