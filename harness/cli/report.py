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


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN.json", help="from compare --save")
    flags.add_format(parser, RUN_FORMATS)
    flags.add_pictures(parser)


def run(arguments: Namespace) -> Exit:
    from harness.report.pictures import Pictures
    from harness.results.storage import load_run

    pictures = Pictures.checked(arguments.plot, arguments.html, sparing=arguments.run)
    saved = load_run(arguments.run)
    for warning in saved.warnings:
        say(f"warning: {warning}")
    pictures.write(saved)
    return deliver(lambda: write_run(saved, arguments.format, sys.stdout), saved.exit_code)
