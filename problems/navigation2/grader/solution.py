"""A Python submission to start from. Its grid is legal, but its steps are wrong."""


def anna(n: int, k: int, r: list[int], c: list[int]) -> list[list[int]]:
    return [[1] * n for _ in range(n)]


def bruno(k: int, value: list[int]) -> list[int]:
    return [0] * k
