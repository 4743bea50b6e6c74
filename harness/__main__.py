"""`python -m harness`."""

import os.path
import sys

# Python puts the current folder first, where a user's solvers.py or random.py would replace ours.
if not sys.flags.safe_path and sys.path[0] != os.path.dirname(os.path.dirname(__file__)):  # noqa: PTH120
    del sys.path[0]

from harness.cli import main

sys.exit(main())
