"""An XCSP3 instance as a CPMpy model."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from solvers.errors import InputError, install_line
from solvers.modelling import Modelled


def read_xcsp3(path: Path) -> Modelled:
    """The variables are as the file declares them, with any that no constraint uses."""
    if not find_spec("pycsp3"):
        raise InputError(f"an XCSP3 file needs pycsp3: {install_line('xcsp3')}")
    import cpmpy as cp
    import numpy as np
    from cpmpy.tools.xcsp3 import load_xcsp3
    from cpmpy.transformations.get_variables import get_variables

    model = load_xcsp3(path)
    used = {each.name: each for each in get_variables(model.constraints)}

    def variable(declared: Any) -> Any:
        values = declared.dom.all_values()
        if declared.id in used:
            return used[declared.id]
        return cp.intvar(values[0], values[-1], name=declared.id)

    def array(entry: Any) -> Any:
        if not hasattr(entry, "variables"):
            return variable(entry)
        cells = np.array([variable(each) for each in entry.variables if each is not None], object)
        return cells.reshape(entry.size) if cells.size == len(entry.variables) else cells

    from pycsp3.parser.xparser import ParserXCSP3  # only now, when CPMpy has made that harmless

    return model, tuple(map(array, ParserXCSP3(str(path)).vEntries))
