"""A right solver in each language. Each holds `BOTH`, its test of the two diagonals."""

import shutil

import pytest

_C = """\
#include <stdio.h>
int n, q[32];
void extend(int row) {
    for (int r = 0; row == n && r < n; r++) printf("%d%c", q[r], r < n - 1 ? ' ' : '\\n');
    for (int c = 0; row < n && c < n; c++) {
        int r = 0;
        while (r < row && q[r] != c && BOTH) r++;
        q[row] = c;
        if (r == row) extend(row + 1);
    }
}
int main() { printf("Enter n: "); scanf("%d", &n); printf("\\n"); extend(0); }
"""
_CPP = """\
#include <iostream>
#include <string>
int n, q[32];
void extend(int row) {
    for (int r = 0; row == n && r < n; r++)
        std::cout << std::string(q[r], '.') << 'Q' << std::string(n - q[r] - 1, '.') << "\\n";
    if (row == n) std::cout << "\\n";
    for (int c = 0; row < n && c < n; c++) {
        int r = 0;
        while (r < row && q[r] != c && BOTH) r++;
        q[row] = c;
        if (r == row) extend(row + 1);
    }
}
int main(int, char **argv) { n = std::stoi(argv[1]); extend(0); }
"""
_JAVA = """\
package course.week3;
public class Board {
    static void extend(int[] q, int row) {
        if (row == q.length) System.out.println(java.util.Arrays.toString(q));
        for (int c = 0; row < q.length && c < q.length; c++) {
            int r = 0;
            while (r < row && q[r] != c && BOTH) r++;
            q[row] = c;
            if (r == row) extend(q, row + 1);
        }
    }
    public static void main(String[] a) {
        extend(new int[new java.util.Scanner(System.in).nextInt()], 0);
    }
}
"""
_JAVASCRIPT = """\
const n = Number(process.argv[2]);
function extend(q) {
  const row = q.length;
  if (row === n) return console.log(q.join(","));
  for (let c = 0; c < n; c++) if (q.every((_, r) => q[r] !== c && BOTH)) extend([...q, c]);
}
extend([]);
"""
_RUST = """\
fn extend(n: i32, placed: &mut Vec<i32>) {
    let row = placed.len() as i32;
    if row == n { println!("{:?}", placed); }
    for c in 0..n {
        if (0..row).all(|r| { let q = placed[r as usize]; q != c && BOTH }) {
            placed.push(c); extend(n, placed); placed.pop();
        }
    }
}
fn main() { extend(std::env::args().nth(1).unwrap().parse().unwrap(), &mut vec![]) }
"""
_GO = """\
package main
import "fmt"
func extend(n int, q []int) {
    row := len(q)
    if row == n { fmt.Println(q) }
    for c := 0; c < n; c++ {
        r := 0
        for r < row && q[r] != c && BOTH { r++ }
        if r == row { extend(n, append(q, c)) }
    }
}
func main() { var n int; fmt.Scan(&n); extend(n, nil) }
"""
_PERL = """\
my $n = shift;
sub extend {
    my ($row, @q) = (scalar @_, @_);
    print "@q\\n" if $row == $n;
    for my $c (0 .. $n - 1) {
        extend(@q, $c) if $row == grep { my $r = $_; $q[$r] != $c && BOTH } 0 .. $row - 1;
    }
}
extend();
"""
_MINIZINC = """\
int: size;
array[1..size] of var 1..size: q;
constraint forall(r, row in 1..size where r < row)(
    let { var int: c = q[row] } in q[r] != c /\\ BOTH);
solve satisfy;
"""
_ASP = """\
{ queen(R, 1..n) } = 1 :- R = 1..n.
:- queen(R, C), queen(S, C), R < S.
:- queen(R, C), queen(S, D), R < S, BOTH.
"""
_USUAL = "q[r] + r != c + row", "q[r] - r != c - row", " && "

# The file's name: its tool, its source, and its test of each diagonal with what joins them.
LANGUAGES = {
    "q.c": ("cc", _C, _USUAL),
    "q.cpp": ("c++", _CPP, _USUAL),
    "Homework.java": ("javac", _JAVA, _USUAL),
    "q.js": ("node", _JAVASCRIPT, _USUAL),
    "q.rs": ("rustc", _RUST, ("q + r != c + row", "q - r != c - row", " && ")),
    "q.go": ("go", _GO, _USUAL),
    "q.pl": ("perl", _PERL, ("$q[$r] + $r != $c + $row", "$q[$r] - $r != $c - $row", " && ")),
    "q.mzn": ("minizinc", _MINIZINC, (*_USUAL[:2], " /\\ ")),
    "q.lp": (
        "clingo",
        _ASP,
        ("R + C = S + D", "R - C = S - D", ".\n:- queen(R, C), queen(S, D), R < S, "),
    ),
}


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def source(name, *, right=True):
    """The wrong one tests a single diagonal."""
    _, text, (first, second, joiner) = LANGUAGES[name]
    return text.replace("BOTH", first + (joiner + second) * right)
