"""The entry point of a Python submission: Anna if the last argument is 0, Bruno if 1.

manager.rs describes the protocol, and checks the range of every number.
"""

import os
import sys
from collections.abc import Sequence


def grid_reply(size: int, grid: Sequence[Sequence[int]]) -> str:
    """Give the grid's rows, or report the rule that its shape breaks."""
    for index, row in enumerate(grid):
        if index >= size:
            return f"@judge off-grid {index} 0\n"
        if len(row) > size:
            return f"@judge off-grid {index} {size}\n"
    cells_set = sum(map(len, grid))
    if cells_set != size * size:
        return f"@judge cells-set {cells_set}\n"
    # A test has up to three million numbers: one format a row beats one str() each.
    template = "@judge row" + " %s" * size + "\n"
    return "".join([template % tuple(row) for row in grid])


def steps_reply(steps: Sequence[int]) -> str:
    return " ".join(["@judge steps", *map(str, steps)]) + "\n"


def send(descriptor: int, reply: str) -> None:
    rest = reply.encode()
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def main() -> None:
    role = sys.argv[-1]
    if role not in ("0", "1"):
        sys.exit("the last argument must be 0 (Anna) or 1 (Bruno)")

    # Keep the pipe for the protocol, and send the submission's prints to stderr.
    # It may print as it is imported, so the import has to wait until now.
    replies = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    import solution

    for line in sys.stdin:
        request = [int(word) for word in line.split()]
        if role == "0":
            size, k, *cells = request
            reply = grid_reply(size, solution.anna(size, k, cells[::2], cells[1::2]))
        else:
            k, *value = request
            reply = steps_reply(solution.bruno(k, value))
        try:
            send(replies, reply)
        except BrokenPipeError:
            # A manager that has stopped listening has its verdict: that is no crash.
            return


if __name__ == "__main__":
    main()
