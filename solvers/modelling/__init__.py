"""From a problem's name or file to its CPMpy model at one size. CPMpy is imported on first use."""

from typing import Any

Modelled = tuple[Any, Any]
"""What a problem's function returns: a CPMpy model, and its variables."""
