"""Show a saved run as a table, a plot or a page, with no solver rerun.

examples:
  python -m harness report run.json --format latex
  python -m harness report run.json --html run.html --plot run.pdf
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import flags
from harness.cli.streams import deliver, say
from harness.report import RUN_FORMATS, write_run
from harness.results.status import Exit
from solvers.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN.json", help="from compare --save")
    flags.add_view(parser, "the run's")
    flags.add_format(parser, RUN_FORMATS)
    flags.add_pictures(parser)


def run(arguments: Namespace) -> Exit:
    from harness.report.pictures import Pictures
    from harness.results.metric import Metric
    from harness.results.storage import load_run

    pictures = Pictures.checked(arguments.plot, arguments.html, sparing=arguments.run)
    saved = load_run(arguments.run).shown_by(arguments.metric, arguments.baseline)
    if arguments.metric and (absence := Metric(saved.metric).absence(saved.results)):
        raise InputError(absence)
    for warning in saved.warnings:
        say(f"warning: {warning}")
    pictures.write(saved)
    return deliver(lambda: write_run(saved, arguments.format, sys.stdout), saved.exit_code)
