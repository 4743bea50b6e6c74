"""The picture files of a run: refused before the work if they must be, and written after it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from harness.report.pictures import check_pictures
from harness.results.run import Run
from harness.results.storage import check_writable
from solvers.errors import InputError


@dataclass(frozen=True)
class Pictures:
    plot: Path | None
    html: Path | None

    @classmethod
    def checked(
        cls,
        plot: str | os.PathLike[str] | None,
        html: str | os.PathLike[str] | None,
        sparing: Path | None,
    ) -> Self:
        """`sparing` is the saved run, which no picture may replace."""
        pictures = cls(*(None if path is None else Path(path) for path in (plot, html)))
        check_pictures(pictures.plot, pictures.html)
        page = pictures.html
        if page and page.suffix.lower() not in (".html", ".htm") and page.is_file():
            raise InputError(f"--html would replace {page}, which is not a page: name a .html file")
        taken = {sparing.resolve()} if sparing else set()
        for path in filter(None, (pictures.plot, pictures.html)):
            if path.resolve() in taken:
                raise InputError(f"{path} is named twice: give each output a file of its own")
            taken.add(path.resolve())
            check_writable(path)
        return pictures

    def write(self, run: Run) -> None:
        try:
            if self.plot:
                from harness.report.plot import write_plot

                write_plot(run, self.plot)
            if self.html:
                from harness.report.page import write_page

                write_page(run, self.html)
        except OSError as error:
            raise InputError(f"cannot write {error.filename}: {error.strerror}") from error
