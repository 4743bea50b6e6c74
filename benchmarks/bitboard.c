/* The yardstick for benchmarks/kernel.py: the usual recursive bitboard count, halved by mirroring.
 *
 *     cc -O3 -march=native bitboard.c -o bitboard && ./bitboard 16
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The ways to fill the remaining rows. `left` and `right` are this row's attacked columns. */
static uint64_t completions(uint32_t columns, uint32_t left, uint32_t right) {
    if (columns == 0) return 1;
    uint64_t ways = 0;
    uint32_t squares = columns & ~left & ~right;
    while (squares != 0) {
        uint32_t queen = squares & -squares;
        squares &= squares - 1;
        ways += completions(columns ^ queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return ways;
}

int main(int argc, char **argv) {
    long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n < 1 || n > 24) {
        fputs("give the size of the board, from 1 to 24\n", stderr);
        return 2;
    }
    uint32_t columns = (UINT32_C(1) << n) - 1;
    uint64_t ways = 0;
    for (long column = 0, mirror = n - 1; column <= mirror; column++, mirror--) {
        uint32_t queen = UINT32_C(1) << column;
        uint64_t below = completions(columns ^ queen, queen << 1, queen >> 1);
        ways += column == mirror ? below : 2 * below;
    }
    printf("%" PRIu64 "\n", ways);
    return 0;
}
