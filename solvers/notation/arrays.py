"""A solution of any problem, in the shape of the arrays that its model returns."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from math import prod

from solvers.modelling.instance import Array
from solvers.notation.terminal import Look, printable
from solvers.puzzle import Square

_MOST_ROWS, _ROOM, _MOST_PAIRS = 40, 72, 12


def draw_arrays(
    arrays: Sequence[Array],
    solution: Sequence[int],
    marked: Collection[Square] = (),
    look: Look | None = None,
    *,
    whole: bool = False,
) -> list[str]:
    """Each array under its name, with `marked` in brackets. Unless `whole`, a long one is cut."""
    faulty, left = {variable for variable, _ in marked}, enumerate(solution)
    names = [printable(array.name) for array in arrays]
    lines = []
    for name, (_, shape) in zip(names, arrays, strict=True):
        own = list(islice(left, prod(shape)))
        size = max(len(str(value)) for _, value in own)
        cells = [
            (look or Look()).paint(f"[{value:{size}}]", "1;31")
            if at in faulty
            else f" {value:{size}} "
            for at, value in own
        ]
        rows = list(_rows(cells, shape, None if whole else max(1, _ROOM // (size + 2))))
        if not whole and len(rows) > _MOST_ROWS:
            rows[_MOST_ROWS:] = [f" and {len(rows) - _MOST_ROWS:,} more rows"]
        margin = max(map(len, names))
        lines += [f"{name * (at == 0):{margin}} {row}".rstrip() for at, row in enumerate(rows)]
    return lines


def describe_pairs(arrays: Sequence[Array], role: str, pairs: Collection[Square]) -> list[str]:
    """As in `blocked: x[0] = 2, x[3] = 1`, if there are any."""
    names = [name for array in arrays for name in array.names()]
    shown = [f"{names[variable]} = {value}" for variable, value in sorted(pairs)[:_MOST_PAIRS]]
    more = f", … ({len(pairs):,} in all)" * (len(pairs) > _MOST_PAIRS)
    return [printable(f"{role}: {', '.join(shown)}{more}")] if pairs else []


def _rows(cells: list[str], shape: tuple[int, ...], most: int | None) -> Iterator[str]:
    length, layer = prod(shape[-1:]), prod(shape[-2:])
    for start in range(0, len(cells), length):
        if start and len(shape) > 2 and start % layer == 0:
            yield ""
        for at in range(start, start + length, most or length):
            yield "".join(cells[at : min(at + (most or length), start + length)])
