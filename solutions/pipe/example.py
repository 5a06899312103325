"""Counts the ways to each cell for each way the pipe can lie: O(N^2)."""


def count_ways(free: list[list[bool]]) -> int:
    """Return the number of ways to bring the head to the last cell."""
    n = len(free)
    horizontal = [[0] * n for _ in range(n)]
    vertical = [[0] * n for _ in range(n)]
    diagonal = [[0] * n for _ in range(n)]

    def total(row: int, col: int) -> int:
        return horizontal[row][col] + vertical[row][col] + diagonal[row][col]

    horizontal[0][1] = 1
    for row in range(n):
        # The first step cannot go straight down, so none ends in the first two columns.
        for col in range(2, n):
            if not free[row][col]:
                continue
            horizontal[row][col] = horizontal[row][col - 1] + diagonal[row][col - 1]
            if row == 0:
                continue
            vertical[row][col] = vertical[row - 1][col] + diagonal[row - 1][col]
            if free[row - 1][col] and free[row][col - 1]:
                diagonal[row][col] = total(row - 1, col - 1)
    return total(n - 1, n - 1)


def main() -> None:
    """Read the grid and print the answer."""
    n = int(input())
    free = [[word == "0" for word in input().split()] for _ in range(n)]
    print(count_ways(free))


if __name__ == "__main__":
    main()
