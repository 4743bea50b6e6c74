"""How a record shows itself in a notebook: the one place where a record calls up to the reports."""

from importlib import import_module
from typing import Any

from msgspec import Struct


def notebook() -> Any:
    return import_module("harness.report.notebook")


class Displayed(Struct, frozen=True):
    def _in_brief(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._in_brief()}>"

    def _repr_html_(self) -> Any:
        return notebook().as_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(notebook().as_text(self))
