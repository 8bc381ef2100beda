#!/usr/bin/env python3
"""Tries every painting, bluest first, so its answers often differ from the key."""

import sys
from itertools import product


def grade(blue: set[int], side: int, cell: int) -> int:
    """What a solution prints for the cell. A blue one that sees nothing must be red."""
    seen = 0
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        row, col = cell // side + down, cell % side + right
        while 0 <= row < side and 0 <= col < side and row * side + col in blue:
            seen, row, col = seen + 1, row + down, col + right
    return seen if cell in blue and seen else -1


def solve(side: int, given: list[int]) -> str:
    for colours in product((True, False), repeat=side * side):
        blue = {cell for cell, is_blue in enumerate(colours) if is_blue}
        grades = [grade(blue, side, cell) for cell in range(side * side)]
        if all(clue in (0, found) for clue, found in zip(given, grades)):
            rows = (grades[at : at + side] for at in range(0, side * side, side))
            return "\n".join(" ".join(map(str, row)) for row in rows)
    return "No solution."


numbers = [int(word) for word in sys.stdin.read().split()]
print(solve(numbers[0], numbers[1:]))
