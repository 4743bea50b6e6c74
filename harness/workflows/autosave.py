"""Keeping a file up to date while a workflow runs."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from msgspec import Struct

from harness.results.storage import save
from solvers.errors import InputError

_INTERVAL_SECONDS = 0.5


@dataclass(frozen=True)
class Autosave:
    """`record()` is saved whenever `changes()` has grown. The last save is the workflow's."""

    path: Path
    changes: Callable[[], int]
    record: Callable[[], Struct]

    async def forever(self, warn: Callable[[str], None]) -> None:
        saved, spent = 0, 0.0
        while True:
            await asyncio.sleep(max(_INTERVAL_SECONDS, 2 * spent))
            if (latest := self.changes()) > saved:
                began = monotonic()
                try:
                    save(self.record(), self.path)
                    saved = latest
                except InputError as error:
                    warn(f"{error}. The work goes on, and saving will be tried again.")
                spent = monotonic() - began
