from pathlib import Path

import pytest

from solvers import InputError, Puzzle
from solvers.notation.puzzle_files import MAX_BYTES, NamedPuzzle, read_puzzles

FAMILY = "n = 4\nnumdiags = 2\ndiags = [[1, 1], [5, 0]]\n"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text="n = 4;"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_and_line_endings_change_nothing(encoding):
    Path("a.txt").write_text("Café\n.#\nQ.\n", encoding, newline="\r\n")
    puzzle = Puzzle(2, blocked=[(0, 1)], placed=[(1, 0)])
    assert read_puzzles(["./a.txt"]) == [NamedPuzzle("./a.txt", puzzle)]


def test_a_folder_is_read_in_natural_order_without_its_clutter():
    for name in ("q10.dzn", "q2.dzn", "deeper/q.28.144"):
        save(f"suite/{name}")
    for name in ("README.md", "LICENSE", "._q2.dzn", ".git/HEAD", "answers.tsv", "__MACOSX/q"):
        save(f"suite/{name}", "not a puzzle")
    Path("suite/deeper/loop").symlink_to("..")
    names = [each.name for each in read_puzzles(["suite/", Path("suite/q2.dzn")])]
    assert names == ["suite/deeper/q.28.144", "suite/q2.dzn", "suite/q10.dzn"]


def test_a_malformed_file_in_a_folder_is_named_on_one_line():
    save("suite/good.dzn")
    save("suite/bad\n.whatever", "n = 4;\nrows = [1];")
    with pytest.raises(InputError) as caught:
        read_puzzles(["suite"])
    assert str(caught.value) == (
        r"suite/bad\n.whatever, line 2: unknown key 'rows': did you mean row?"
    )


def test_diagonals_takes_the_first_few_of_a_family():
    rising, falling = [(0, 1), (1, 0)], [(2, 0), (3, 1)]
    assert read_puzzles([save("d.param", FAMILY)], range(3)) == [
        NamedPuzzle("d.param@0", Puzzle(4), 0),
        NamedPuzzle("d.param@1", Puzzle(4, blocked=rising), 1),
        NamedPuzzle("d.param@2", Puzzle(4, blocked=rising + falling), 2),
    ]
    assert read_puzzles(["d.param"]) == [
        NamedPuzzle("d.param", Puzzle(4, blocked=rising + falling))
    ]


@pytest.mark.parametrize(
    ("text", "diagonals", "cause"),
    [
        (FAMILY, [3], "has 2 diagonals, so --diagonals cannot be 3"),
        ("n = 4;", [1], "needs a file of excluded diagonals"),
        ("n = 9000000\ndiags = [[9000000, 1]]", None, "at most 2,000,000 squares"),
        (" " * (MAX_BYTES + 1), None, "at most 4 MiB"),
    ],
    ids=["too many diagonals", "no family", "too many squares", "too large"],
)
def test_what_cannot_be_built_is_refused(text, diagonals, cause):
    with pytest.raises(InputError, match=f"^p: .*{cause}"):
        read_puzzles([save("p", text)], diagonals)


def test_a_missing_file_and_an_empty_folder_are_refused():
    with pytest.raises(InputError, match="gone: cannot be read: No such file"):
        read_puzzles(["gone"])
    save("empty/README.md")
    with pytest.raises(InputError, match="empty: this folder has no puzzle files"):
        read_puzzles(["empty"])
