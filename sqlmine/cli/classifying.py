"""Commands for classifiers."""

from sqlmine.cli.app import Name, OptionalSource, Source, command
from sqlmine.cli.terminal import emit, opened
from sqlmine.messages import note
from sqlmine.options.classifiers import (
    KNN,
    Auto,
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
from sqlmine.options.session import OutputOptions, SessionOptions
from sqlmine.options.using import AnyEvaluateOptions


def _add_fit(kind: type[Method | Auto], example: str) -> None:
    def run(
        source: Source,
        method: kind,  # type: ignore[valid-type]
        options: FitOptions,
        output: OutputOptions,
        session: SessionOptions,
    ) -> None:
        with opened(session, output, stores=options.save is not None, source=source) as db:
            emit(db.fit(method, source, **options.given()).summary(), output)
            if options.save is None:
                note("The model was not stored. Add --save NAME to predict with it.")

    summary = (kind.__doc__ or "").partition("\n\nArgs:")[0]
    run.__doc__ = f"{summary}\n\n\b\nExample:\n  sqlmine fit {kind.name} {example}"
    command(f"fit {kind.name}")(run)


def _add_tune(kind: type[Method], grid_kind: type[KnnGrid | ParzenGrid], example: str) -> None:
    def run(
        source: Source,
        grid: grid_kind,  # type: ignore[valid-type]
        options: TrainingOptions,
        output: OutputOptions,
        session: SessionOptions,
    ) -> None:
        with opened(session, output, source=source) as db:
            emit(db.tune(kind(), source, **options.given(), **grid_kind.given(grid)), output)

    help = f"Leave-one-out errors of {kind.__name__} over a grid."
    run.__doc__ = f"{help}\n\n\b\nExample:\n  sqlmine tune {kind.name} {example}"
    command(f"tune {kind.name}")(run)


_add_fit(Auto, "iris --label species --save best")
_add_fit(KNN, "iris --label species --save flowers")
_add_fit(Parzen, "iris --label species --kernel epanechnikov --save windows")
_add_fit(NaiveBayes, "iris --label species --save quick")
_add_tune(KNN, KnnGrid, "iris --label species --k 1:30 --weights uniform --weights inverse")
_add_tune(Parzen, ParzenGrid, "iris --label species --h 0.1:2:0.1")


@command()
def predict(
    name: Name,
    source: Source,
    options: PredictOptions,
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """Label new rows with a saved model.

    \b
    Example:
      sqlmine predict flowers iris --into labelled --explain
    """
    with opened(session, output, stores=options.into is not None) as db:
        result = db.predict(name, source, **options.given())
        if options.into is None or output.given():
            emit(result, output)


@command()
def neighbours(
    name: Name,
    source: Source,
    options: NeighbourOptions,
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """List the training rows that are most like each new row, by a saved kNN or Parzen model.

    \b
    Example:
      sqlmine neighbours flowers iris --k 3
    """
    with opened(session, output) as db:
        emit(db.neighbours(name, source, **options.given()), output)


@command()
def evaluate(
    name: Name,
    source: OptionalSource = None,
    *,
    options: AnyEvaluateOptions,
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """Test a saved model on labelled rows or by leave-one-out, or saved rules on other baskets.

    \b
    Example:
      sqlmine evaluate flowers
      sqlmine evaluate shop orders --top 3
    """
    with opened(session, output) as db:
        emit(db.evaluate(name, source, **options.given()), output)
