"""The facade that `connect` returns. Its methods mirror the commands."""

import sys
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeAlias, Unpack

from sqlmine import export, loading, saved_results
from sqlmine.association import compare, hits, macros, mining, recommend, related, results
from sqlmine.association.mined import Mined
from sqlmine.association.ruleset import RuleSet
from sqlmine.engine import LOCK_WAIT_SECONDS, job
from sqlmine.messages import Error, printable_lines, quoted
from sqlmine.options import keywords
from sqlmine.options.baskets import LoadOptions
from sqlmine.options.classifiers import (
    KNN,
    METHODS,
    Auto,
    EvaluateOptions,
    FitOptions,
    KnnGrid,
    Method,
    NaiveBayes,
    NeighbourOptions,
    Parzen,
    ParzenGrid,
    PredictOptions,
    TrainingOptions,
)
from sqlmine.options.mining import ItemsetOptions, RelatedOptions, RuleOptions
from sqlmine.options.report import ReportOptions
from sqlmine.options.signatures import takes
from sqlmine.options.using import (
    AnyEvaluateOptions,
    CompareOptions,
    HitOptions,
    RecommendOptions,
    ShowOptions,
)
from sqlmine.result import Result
from sqlmine.store import Store
from sqlmine.store.targets import open_store

# The classifiers bring NumPy, so they are imported only when used.
if TYPE_CHECKING:
    from sqlmine.classify.curve import Curve
    from sqlmine.classify.model import Model

_SAVING_JOBS = ("rules", "itemsets", "related", "fit")
# In a return type: another outcome, which the caller foresees and need not check for.
_Seldom: TypeAlias = Any


def connect(
    target: Any = None,
    *,
    read_only: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
    show_sql: bool = False,
    wait: float = LOCK_WAIT_SECONDS,
) -> "Database":
    """Open a database. A connection that you pass in is never closed, and keeps its settings.

    >>> with connect() as memory:
    ...     memory.sql("SELECT 42 AS answer").rows()
    [{'answer': 42}]

    Args:
        target: A DuckDB path or connection, a SQLAlchemy URL or Engine, a SparkSession or its
            sc:// URL; or nothing, for memory.
        read_only: Refuse to store anything.
        threads: Cores to use; all by default.
        memory_limit: Spill to disk above this, as in "2GB".
        show_sql: Print each statement as it runs.
        wait: Seconds to wait for a DuckDB file that another process has open.
    """
    store = open_store(
        target, read_only=read_only, threads=threads, memory_limit=memory_limit, wait=wait
    )
    if show_sql:
        store.engine.show_sql = lambda sql: print(f"{printable_lines(sql)};\n", file=sys.stderr)
    return Database(store)


class Database:
    """Tables and saved results, and the jobs that work on them. Threads may share one.

    A `source` is a table's name, a SELECT, a path, a data frame, an earlier result, or a list of
    baskets. An option that repeats takes one value or a list.
    """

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
    @takes(LoadOptions)
    def load(self, source: Any, **options: Unpack[keywords.LoadKeywords]) -> Result:
        """Put a file or a frame into a table.

        >>> db.load("SELECT * FROM orders WHERE order_id = 1", table="first").columns
        ['table', 'rows']
        """
        return loading.load(self.store, source, LoadOptions.of(options))

    @job
    @takes(ItemsetOptions)
    def itemsets(self, source: Any, **options: Unpack[keywords.ItemsetKeywords]) -> Mined:
        """Mine the sets of items that are often in one basket.

        >>> db.itemsets([["tea", "jam"], ["tea"]], min_count=2).rows()
        [{'items': ['tea'], 'size': 1, 'count': 2, 'support': 1.0}]
        """
        return mining.mine(self.store, source, ItemsetOptions.of(options))

    @job
    @takes(RuleOptions)
    def rules(self, source: Any, **options: Unpack[keywords.RuleKeywords]) -> Mined:
        """Mine association rules: baskets that hold these items tend to hold those too.

        >>> rules = db.rules("orders", basket="order_id", item="product", min_support=0.05)
        >>> best = rules.rows()[0]
        >>> best["antecedent"], best["consequent"], best["count"]
        (['spaghetti'], ['tomato sauce'], 403)
        """
        return mining.mine(self.store, source, RuleOptions.of(options))

    @job
    @takes(RelatedOptions)
    def related(self, source: Any, **options: Unpack[keywords.RelatedKeywords]) -> Mined:
        """For every item, the items that are most often bought with it.

        >>> partners = db.related("orders", basket="order_id", item="product", top=1)
        >>> [row["consequent"] for row in partners if row["antecedent"] == ["burgers"]]
        [['buns']]
        """
        return related.related(self.store, source, RelatedOptions.of(options))

    @job
    @takes(RecommendOptions)
    def recommend(
        self, name: str, source: Any = None, **options: Unpack[keywords.RecommendKeywords]
    ) -> Result:
        """The best next items for one basket or many, by saved rules.

        >>> db.recommend("shop", have=["spaghetti"], top=1).rows()[0]["item"]
        'tomato sauce'
        """
        checked = RecommendOptions.of(options)
        return recommend.recommend(self.store, self._rule_set(name), source, checked)

    @job
    @takes(CompareOptions)
    def compare(
        self, name: str, source: Any, **options: Unpack[keywords.CompareKeywords]
    ) -> compare.Comparison:
        """Count saved rules in other baskets, and test each change in confidence.

        >>> db.compare("shop", "orders", where="quantity > 0").rows()[0]["p_value"]
        1.0
        """
        checked = CompareOptions.of(options)
        return compare.compare(self.store, self._rule_set(name), source, checked)

    def _rule_set(self, name: str) -> RuleSet:
        return RuleSet.saved(self.store, self.store.open(name))

    @job
    @takes(FitOptions, NaiveBayes, Parzen, KNN)
    def fit(
        self,
        method: Method | Auto | str,
        source: Any,
        **options: Unpack[keywords.FitMethodKeywords],
    ) -> "Model":
        """Train a classifier: `KNN()`, `Parzen()` or `NaiveBayes()`, or "knn", "parzen", "bayes".

        `Auto()` or "auto" tries them all, and keeps the best.

        >>> db.fit("knn", "iris", label="species", k=6).classes
        ['setosa', 'versicolor', 'virginica']
        """
        from sqlmine.classify import jobs

        return jobs.fit(self.store, method, source, options)

    @job
    @takes(TrainingOptions, ParzenGrid, KnnGrid)
    def tune(
        self, method: Method | str, source: Any, **options: Unpack[keywords.TuneKeywords]
    ) -> "Curve":
        """The leave-one-out errors of kNN or a Parzen window, over a grid of settings.

        >>> len(db.tune("knn", "iris", label="species", k=range(1, 11)))
        10
        """
        from sqlmine.classify import jobs

        return jobs.tune(self.store, method, source, options)

    @job
    def model(self, name: str) -> "Model":
        """A saved classifier."""
        from sqlmine.classify import jobs

        return jobs.reopen(self.store, self.store.open(name))

    @job
    @takes(PredictOptions)
    def predict(
        self, name: str, source: Any, **options: Unpack[keywords.PredictKeywords]
    ) -> Result:
        """Label a source's rows with a saved classifier.

        >>> db.predict("flowers", "SELECT * FROM iris LIMIT 1").rows()[0]["predicted"]
        'setosa'
        """
        return self.model(name).predict(source, **options)

    @job
    @takes(NeighbourOptions)
    def neighbours(
        self, name: str, source: Any, **options: Unpack[keywords.NeighbourKeywords]
    ) -> Result:
        """For each row of a source, the most similar training rows of a kNN or Parzen model.

        >>> [row["rank"] for row in db.neighbours("flowers", "SELECT * FROM iris LIMIT 1", k=2)]
        [1, 2]
        """
        return self.model(name).neighbours(source, **options)

    @job
    @takes(AnyEvaluateOptions)
    def evaluate(
        self, name: str, source: Any = None, **options: Unpack[keywords.AnyEvaluateKeywords]
    ) -> Any:
        """Test a saved classifier, which gives an `Evaluation`, or rules, which give `HitRates`.

        A classifier is tested on labelled rows, or with no source, by leave-one-out. Rules are
        tested by hiding an item of each basket, and recommending.

        >>> db.evaluate("flowers").total
        150
        >>> tested = db.evaluate("shop", "orders", top=3)
        >>> tested.hit_rate > tested.bestseller_hit_rate
        True
        """
        checked, saved = AnyEvaluateOptions.of(options), self.store.open(name)
        is_model = saved.kind in METHODS
        own = (EvaluateOptions if is_model else HitOptions).specs()
        others = [option for option in checked.specs() if option not in own]
        checked.refuse(others, f"does not apply to {'a model' if is_model else saved.kind}")
        if is_model:
            return self.model(name).evaluate(source, **checked.given())
        rules = RuleSet.saved(self.store, saved)
        return hits.evaluate(self.store, rules, source, HitOptions.of(checked.given()))

    @job
    @takes(ReportOptions)
    def report(
        self, name: str, output: str | PathLike[str], **options: Unpack[keywords.ReportKeywords]
    ) -> None:
        """Write an HTML page of pictures for a saved result."""
        from sqlmine import report

        report.write(self.store, name, export.as_path(output), options)

    @job
    def install(self) -> None:
        """Add the macros apriori_rules, apriori_itemsets and apriori_recommend to the database."""
        macros.install(self.store)

    @job
    def sql(self, query: str) -> Result | _Seldom:
        """Run SQL. A statement that gives no rows returns None."""
        if not isinstance(query, str):
            raise Error(f"Give the SQL as text, not {type(query).__name__}.")
        self.store.note_input(query)
        rows = self.store.run(query)
        return None if rows is None else Result(self.store.engine, rows)

    @job
    @takes(ShowOptions)
    def show(self, name: str, **options: Unpack[keywords.ShowKeywords]) -> Mined | _Seldom:
        """A saved result: its rules or itemsets, or a summary of the model."""
        checked, saved = ShowOptions.of(options), self.store.open(name)
        if saved.kind in METHODS:
            from sqlmine.classify import jobs

            checked.refuse(checked.given(), "does not apply to a model")
            return jobs.show(self.store, saved)
        return results.reopen(self.store, saved_results.reshaped(self.store, saved, checked))

    @job
    def refresh(self, name: str) -> Mined | _Seldom:
        """Run a saved result's job again on its source, replace it, and give it as `show` does.

        >>> len(db.refresh("shop")) == len(db.show("shop"))
        True
        """
        saved = self.store.open(name)
        method, arguments, options = saved_results.job_of(saved)
        if method not in _SAVING_JOBS:
            raise Error(f"{quoted(name)} was made by {quoted(method)}. Upgrade sqlmine.")
        getattr(self, method)(*arguments, **options)
        return self.show(saved.name)

    @job
    def drop(self, name: str) -> None:
        """Remove a saved result, with its views."""
        self.store.drop(name)

    @job
    def list(self) -> Result:
        """The saved results."""
        return saved_results.listing(self.store)
