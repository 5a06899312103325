"""L = 12, for 100 points, by the strategy that reference.rs explains."""

EAST, WEST, SOUTH, NORTH, STAY = range(5)

# Code i + 1 puts the target at offset NEAR[i] from the cell that holds the code.
NEAR = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
# Code FAR + step says that the step is right from anywhere in sight of the cell.
FAR = 9
MARKER = 12
SPARE_SLOT = 8


def slot_of(row: int, column: int, shift: int) -> int:
    """Slot 0 holds the marker, i + 1 describes target i, and 8 is spare."""
    return (row + shift // 3) % 3 * 3 + (column + shift) % 3


def encode(dr: int, dc: int) -> int:
    if abs(dr) >= 2:
        return FAR + (SOUTH if dr > 0 else NORTH)
    if abs(dc) >= 2:
        return FAR + (EAST if dc > 0 else WEST)
    return NEAR.index((dr, dc)) + 1


def decode(code: int, index: int) -> int:
    """Give Bruno's step for the code at this index in his window."""
    if code >= FAR:
        return code - FAR
    dr, dc = NEAR[code - 1]
    dr += index // 3 - 1
    dc += index % 3 - 1
    if dr:
        return SOUTH if dr > 0 else NORTH
    if dc:
        return EAST if dc > 0 else WEST
    return STAY


def anna(n: int, k: int, r: list[int], c: list[int]) -> list[list[int]]:
    def is_used(dr: int, dc: int, shift: int) -> bool:
        return any(slot_of(r[i] - dr, c[i] - dc, shift) == i + 1 for i in range(k))

    shift = next(shift for shift in range(9) if not is_used(0, 0, shift))
    unused = next(code for code in range(1, FAR) if not is_used(*NEAR[code - 1], shift))

    def flag(slot: int, row: int, column: int) -> int:
        if slot == 0:
            return MARKER
        if slot == SPARE_SLOT:
            return unused
        code = encode(r[slot - 1] - row, c[slot - 1] - column)
        return code - (code > unused)

    # A call for every cell would be too slow. Along a row a slot keeps one value,
    # unless its target is within a row of it.
    grid = [[0] * n for _ in range(n)]
    for row, flags in enumerate(grid):
        for first in range(3):
            slot = slot_of(row, first, shift)
            columns = range(first, n, 3)
            if 1 <= slot <= k and abs(r[slot - 1] - row) <= 1:
                flags[first::3] = [flag(slot, row, column) for column in columns]
            else:
                flags[first::3] = [flag(slot, row, first)] * len(columns)
    return grid


def bruno(k: int, value: list[int]) -> list[int]:
    marker = value.index(MARKER)
    index_of = [
        (marker // 3 + slot // 3) % 3 * 3 + (marker + slot) % 3 for slot in range(9)
    ]
    unused = value[index_of[SPARE_SLOT]]
    codes = [flag + (flag >= unused) for flag in value]
    return [decode(codes[index], index) for index in index_of[1 : k + 1]]
