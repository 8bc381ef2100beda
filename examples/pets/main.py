"""A cat-and-mouse program with one bug, left in for `puzzledrop test` to find."""

import sys

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


class Regions:
    """The groups of rooms that are joined, and which of them hold a loop."""

    def __init__(self, rooms: int) -> None:
        self.parent = list(range(rooms))
        self.has_loop = [False] * rooms

    def find(self, room: int) -> int:
        while self.parent[room] != room:
            self.parent[room] = self.parent[self.parent[room]]
            room = self.parent[room]
        return room


def decide(regions: Regions, side: int, room: int, neighbour: int) -> str:
    """Gives the letter for the wall between two rooms, and removes the wall if it may go."""
    here, there = regions.find(room), regions.find(neighbour)
    mouse, cat, food = (regions.find(corner) for corner in (0, side - 1, side * side - 1))
    has_loop = here == there or regions.has_loop[here] or regions.has_loop[there]
    if {here, there} == {mouse, cat}:
        return "C"
    if has_loop and mouse in (here, there):
        return "X"
    regions.parent[here] = there
    regions.has_loop[there] = has_loop
    # The bug: D is due whenever the mouse can reach the food, not only for the wall that opens the way.
    return "D" if {here, there} == {mouse, food} else "K"


def main() -> None:
    side, proposals = map(int, sys.stdin.readline().split())
    regions = Regions(side * side)
    for _ in range(proposals):
        row, column, direction = sys.stdin.readline().split()
        down, right = STEPS[direction]
        room = int(row) * side + int(column)
        print(decide(regions, side, room, room + down * side + right))


if __name__ == "__main__":
    main()
