"""Compare two saved runs, and exit 1 on a regression.

examples:
  python -m harness diff before.json after.json
  python -m harness diff before.json after.json --threshold 50
"""

import sys
from argparse import ArgumentParser, Namespace

from harness.cli.streams import deliver, say
from harness.report import write_diff
from harness.results.diff import DEFAULT_THRESHOLD, diff_runs
from harness.results.status import Exit


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD.json")
    parser.add_argument("new", metavar="NEW.json")
    parser.add_argument(
        "--threshold",
        type=float,
        default=DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="the least slow-down that counts, noise apart (default: %(default)g)",
    )


def run(arguments: Namespace) -> Exit:
    from harness.results.storage import load_run

    diff = diff_runs(load_run(arguments.old), load_run(arguments.new), arguments.threshold)
    for warning in diff.warnings:
        say(f"warning: {warning}")
    return deliver(
        lambda: write_diff(diff, sys.stdout), Exit.FAILED if diff.regressed else Exit.PASSED
    )
