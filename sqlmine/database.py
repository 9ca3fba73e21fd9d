"""The facade that `connect` returns. Its methods mirror the commands."""

import sys
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sqlmine import loading
from sqlmine.association import macros, mining, recommend, results
from sqlmine.engine import job
from sqlmine.messages import printable_lines
from sqlmine.options.classifiers import KNN, METHODS, Method
from sqlmine.options.mining import ItemsetOptions, LoadOptions, RecommendOptions, RuleOptions
from sqlmine.result import Result
from sqlmine.store import Store
from sqlmine.store.targets import open_store

# The classifiers bring NumPy, so they are imported only when used.
if TYPE_CHECKING:
    from sqlmine.classify.curve import Curve
    from sqlmine.classify.evaluation import Evaluation
    from sqlmine.classify.model import Model


def connect(
    target: Any = None,
    *,
    read_only: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
    show_sql: bool = False,
) -> "Database":
    """Open a DuckDB path or connection, a SQLAlchemy URL or Engine, Spark, or just memory.

    A connection that you pass in is never closed or reconfigured.
    """
    store = open_store(target, read_only=read_only, threads=threads, memory_limit=memory_limit)
    if show_sql:
        store.engine.show_sql = lambda sql: print(f"{printable_lines(sql)};\n", file=sys.stderr)
    return Database(store)


class Database:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.engine = store.engine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Free unsaved results, and close the connection if sqlmine opened it."""
        self.store.close()

    @job
    def demo(self) -> dict[str, object]:
        """Load the sample tables `orders` and `iris`, and save the results `shop` and `flowers`."""
        loading.load_samples(self.store)
        shop = self.rules(
            "orders",
            basket="order_id",
            item="product",
            where="quantity > 0",
            min_support=0.01,
            max_consequent=1,
            non_redundant=True,
            save="shop",
        )
        flowers = self.fit(KNN(), "iris", label="species", save="flowers")
        return {
            "The best rules in `orders`, a made-up shop, saved as `shop`": shop.limit(10),
            "kNN on Fisher's `iris`, saved as `flowers`": flowers.evaluate(),
        }

    @job
    def load(self, source: Any, **options: Any) -> Result:
        """Put a file or a frame into a table. Options: `LoadOptions`."""
        return loading.load(self.store, source, LoadOptions.of(options))

    @job
    def itemsets(self, source: Any, **options: Any) -> results.Mined:
        """Mine frequent itemsets. Options: `ItemsetOptions`."""
        return mining.mine(self.store, source, ItemsetOptions.of(options))

    @job
    def rules(self, source: Any, **options: Any) -> results.Mined:
        """Mine association rules. Options: `RuleOptions`."""
        return mining.mine(self.store, source, RuleOptions.of(options))

    @job
    def recommend(self, name: str, source: Any = None, **options: Any) -> Result:
        """The best next items for one basket or many. Options: `RecommendOptions`."""
        return recommend.recommend(self.store, name, source, RecommendOptions.of(options))

    @job
    def fit(self, method: Method | str, source: Any, **options: Any) -> "Model":
        """Train a classifier. Options: `FitOptions`."""
        from sqlmine.classify import jobs

        return jobs.fit(self.store, method, source, options)

    @job
    def tune(self, method: Method | str, source: Any, **options: Any) -> "Curve":
        """Leave-one-out errors over a grid. Options: `TrainingOptions`, `KnnGrid`, `ParzenGrid`."""
        from sqlmine.classify import jobs

        return jobs.tune(self.store, method, source, options)

    @job
    def model(self, name: str) -> "Model":
        """A saved classifier."""
        from sqlmine.classify import jobs

        return jobs.reopen(self.store, self.store.open(name))

    @job
    def predict(self, name: str, source: Any, **options: Any) -> Result:
        """Label a source's rows with a saved classifier. Options: `PredictOptions`."""
        return self.model(name).predict(source, **options)

    @job
    def evaluate(self, name: str, source: Any = None, **options: Any) -> "Evaluation":
        """Test a saved classifier, by leave-one-out if there is no source."""
        return self.model(name).evaluate(source, **options)

    @job
    def report(self, name: str, output: str | PathLike[str], **options: Any) -> None:
        """Write a page of pictures for a saved result. Options: `ReportOptions`."""
        from sqlmine import report

        report.write(self.store, name, Path(output), options)

    @job
    def install(self) -> None:
        """Add the macros apriori_rules, apriori_itemsets and apriori_recommend to the database."""
        macros.install(self.store)

    @job
    def sql(self, query: str) -> Result | None:
        """Run SQL. A statement that gives no rows returns None."""
        self.store.note_input(query)
        rows = self.store.run(query)
        return None if rows is None else Result(self.store.engine, rows)

    @job
    def show(self, name: str) -> Result:
        """A saved result: its rules or itemsets, or a summary of the model."""
        saved = self.store.open(name)
        if saved.kind in METHODS:
            return self.model(name).summary()
        return results.reopen(self.store, saved)

    @job
    def drop(self, name: str) -> None:
        """Remove a saved result, with its views."""
        self.store.drop(name)

    @job
    def list(self) -> Result:
        """The saved results."""
        rows = [
            (saved.name, saved.kind, ", ".join(saved.public_names), saved.summary)
            for saved in self.store.entries()
        ]
        columns = dict.fromkeys(["name", "kind", "objects", "settings"], "STRING")
        return Result.of(self.store.engine, columns, rows)
