"""Two CP-SAT models. Each returns, for every free row, an expression for its queen's column."""

from ortools.sat.python import cp_model

from solvers.remainder import Remainder


def textbook(model: cp_model.CpModel, remainder: Remainder) -> list[cp_model.LinearExpr]:
    """An integer per row; the columns, the sums and the differences are all different."""
    queens = {
        row: model.new_int_var_from_domain(cp_model.Domain.from_values(columns), f"row {row}")
        for row, columns in sorted(remainder.options.items())
    }
    for slope in (-1, 0, 1):
        model.add_all_different(queen + slope * row for row, queen in queens.items())
    return [queens[row] for row in remainder.options]


def tuned(model: cp_model.CpModel, remainder: Remainder) -> list[cp_model.LinearExpr]:
    """A Boolean per open square, and no helper variable, which could repeat a solution."""
    queen = {square: model.new_bool_var("") for square in remainder.squares()}
    for line in remainder.straights():
        model.add_exactly_one(queen[square] for square in line)
    for line in remainder.diagonals():
        model.add_at_most_one(queen[square] for square in line)
    model.add_decision_strategy(
        list(queen.values()), cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE
    )
    return [
        cp_model.LinearExpr.weighted_sum([queen[row, column] for column in columns], columns)
        for row, columns in remainder.options.items()
    ]


MODELS = {"tuned": tuned, "textbook": textbook}
