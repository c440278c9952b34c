"""`basketry compare`."""

import click

from basketry.api.compare import compare
from basketry.cli.destination import Destination, figures_options
from basketry.cli.program import examples
from basketry.cli.table import print_lines, table_lines
from basketry.data.display import value_column

_FIGURES = ("accuracy", "precision", "recall", "shared", "false", "missed")


@click.command(epilog=examples("basketry compare from_sample.csv from_all.parquet"))
@click.argument("found", type=click.Path(readable=False))
@click.argument("truth", type=click.Path(readable=False))
@figures_options
def command(found: str, truth: str, destination: Destination) -> None:
    """Measure how close a result is to the true one.

    FOUND and TRUTH are files of itemsets, or of rules, that basketry wrote. Rows match when their items do. Accuracy
    is 1 - (missed + false) / (true + found).
    """
    comparison = compare(found, truth)
    figures = {name: getattr(comparison, name) for name in _FIGURES}
    if destination.is_table:
        lines = table_lines([value_column(name, [value]) for name, value in figures.items()], destination)
    else:
        lines = [",".join(figures), ",".join(map(str, figures.values()))]
    print_lines(lines, destination)
