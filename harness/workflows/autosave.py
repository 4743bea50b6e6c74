"""Keeping a file up to date while a workflow runs."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import monotonic

from msgspec import Struct

from harness.results.storage import save
from solvers.errors import InputError

_INTERVAL_SECONDS = 0.5


async def saving(
    work: Awaitable[None],
    path: Path | None,
    changes: Callable[[], int],
    record: Callable[[], Struct],
    warn: Callable[[str], None],
) -> None:
    """Await `work`, and save `record()` whenever `changes()` has grown. The last save is yours."""

    async def keep_saving(path: Path) -> None:
        saved, spent = 0, 0.0
        while True:
            await asyncio.sleep(max(_INTERVAL_SECONDS, 2 * spent))
            if (latest := changes()) > saved:
                began = monotonic()
                try:
                    save(record(), path)
                    saved = latest
                except InputError as error:
                    warn(f"{error}. The work goes on, and saving will be tried again.")
                spent = monotonic() - began

    saver = asyncio.ensure_future(keep_saving(path)) if path else None
    try:
        await work
    finally:
        if saver:
            saver.cancel()
