"""`basketry contrast`."""

from typing import Any

import click

from basketry.api.segments import mine_contrast
from basketry.cli.deliver import Shortlist, deliver
from basketry.cli.destination import Destination, output_options
from basketry.cli.options import given, job_options
from basketry.cli.program import examples
from basketry.cli.reading import Input, reading_options
from basketry.cli.rule_options import mining_options, side_options

_SHOWN = ("antecedent", "consequent", "count_a", "count_b", "confidence_a", "confidence_b", "difference_p")


@click.command(
    epilog=examples(
        "basketry contrast orders.csv --segment store --between Harbour 'Old Town'",
        "basketry contrast orders.csv --segment date --period month --between 2025-01 2025-02",
    )
)
@click.option("--between", nargs=2, required=True, metavar="A B", help="Two values of --segment.")
@click.option("--top", type=int, metavar="K", help="Only the K rules that differ most.")
@mining_options
@side_options
@output_options
@job_options
@reading_options
def command(data: Input, destination: Destination, between: tuple[str, str], **options: Any) -> None:
    """Find the rules whose confidence differs most between two segments, such as stores or months.

    Each segment is mined by itself, so a rule needs to meet the options in only one, and a time limit is for each.
    """
    deliver(
        mine_contrast(data.read(), *between, **given(options)),
        destination,
        lambda rules: Shortlist(rules, columns=_SHOWN),
    )
