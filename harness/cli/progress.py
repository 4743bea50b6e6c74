"""Progress, notices and warnings, on standard error."""

import sys
from time import monotonic
from typing import TYPE_CHECKING, Self

from harness.cli.streams import say
from harness.workflows.observer import Observer
from solvers.notation.terminal import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_EVERY_SECONDS = 30


class Display(Observer):
    """A bar on a terminal. With `eta`, steps are alike, so it also estimates the time left."""

    def __init__(self, eta: bool = False) -> None:
        self._eta = eta
        self._bar: Progress | None = None
        self._label, self._began, self._done_before, self._logged = "", 0.0, 0.0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def progress(self, done: float, total: float, label: str) -> None:
        now = monotonic()
        if label != self._label:
            self._label, self._began, self._done_before, self._logged = label, now, done, now
        if self._eta and done > self._done_before:
            left = (now - self._began) * (total - done) / (done - self._done_before)
            label += f", ETA {int(left // 3600)}:{int(left // 60 % 60):02}:{int(left % 60):02}"
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            bar.update(bar.task_ids[0], completed=done, total=total, description=printable(label))
        elif self._eta and now - self._logged > _LOG_EVERY_SECONDS:
            self._logged = now
            say(f"{done:,} of {total:,} parts of {label}")

    def notice(self, text: str) -> None:
        say(text)

    def warning(self, text: str) -> None:
        say(f"warning: {text}")


def _start_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,  # the solvers are being timed
    )
    bar.add_task("")
    bar.start()
    return bar
