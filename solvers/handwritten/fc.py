"""Forward checking, for any problem.

After each choice, look at the constraints that have just one variable left, and drop its values
that would break them. Every value that remains fits the past, and an empty domain ends the branch
at once.

Cost: up to a check per future value for each node, and a list of domains for each level.
"""

from collections.abc import Iterator

from solvers.errors import one_of
from solvers.network import ORDERS, Domains, Network, next_variable
from solvers.protocol import Solution
from solvers.puzzle import Puzzle
from solvers.registry import require_supported
from solvers.steps import Watch


class ForwardChecking:
    watch: Watch | None = None

    def __init__(self, *, order: str = "static") -> None:
        self.order = one_of("order", order, ORDERS)
        self.stats = {"nodes": 0, "checks": 0}

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_supported("fc", puzzle)
        watch = self.watch
        stats = self.stats = {"nodes": 0, "checks": 0}
        network = Network.of(puzzle, watch)
        constraints_on, values = network.by_variable(), [0] * puzzle.width

        def look_ahead(chosen: int, domains: Domains, free: set[int]) -> bool:
            """Narrow the domains, and say whether each still has a value."""
            for constraint in constraints_on[chosen]:
                if len(left := free.intersection(constraint.scope)) != 1:
                    continue
                variable, kept = left.pop(), []
                for value in domains[variable]:
                    values[variable] = value
                    if constraint.holds(constraint.pick(values)):
                        kept.append(value)
                    elif watch:
                        watch("prune", variable, value, *constraint.blame(values))
                stats["checks"] += len(domains[variable])
                domains[variable] = tuple(kept)
                if not kept:
                    return False
            return True

        def extend(domains: Domains, free: set[int]) -> Iterator[Solution]:
            if not free:
                yield tuple(values)
                return
            variable = next_variable(self.order, domains, free)
            free = free - {variable}
            for value in domains[variable]:
                stats["nodes"] += 1
                values[variable] = value
                if watch:
                    watch("place", variable, value)
                if look_ahead(variable, narrowed := domains.copy(), free):
                    yield from extend(narrowed, free)
                if watch:
                    watch("undo", variable, value)

        return extend(network.domains, set(range(puzzle.width)))
