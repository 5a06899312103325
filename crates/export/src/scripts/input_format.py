"""Checks an input against an input.format, which the judge has turned into JSON.

There, a choice among kinds is either a name, or an object from one name to its content.
"""

from __future__ import annotations

import math
import operator
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

Json = Any
TOKEN = re.compile(rb"\S*")
CHARACTER = re.compile(rb"\S?")
REST_OF_LINE = re.compile(rb"[^\n]*")
SPACE = re.compile(rb" ?")
BLANKS = re.compile(rb"[ \t\r]*")
NUMBER = re.compile(rb"(?!-0$)(-?(?:0|[1-9][0-9]{0,36}))(?:\.([0-9]+))?")
DIGITS = re.compile(rb"0|[1-9][0-9]*")
# With these, the Miller-Rabin test is exact below 2^64.
WITNESSES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]


class Invalid(Exception):
    pass


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError
    # Past every number that a format can hold, only the sign matters.
    return int(base ** min(exponent, 128 + exponent % 2))


BINARY: dict[str, Callable[[int, int], Any]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": lambda a, b: (a - a % abs(b)) // b,
    "Remainder": lambda a, b: a % abs(b),
    "Power": power,
    "Min": min,
    "Max": max,
    "Gcd": math.gcd,
    "Distance": lambda a, b: abs(a - b),
    "Less": operator.lt,
    "AtMost": operator.le,
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "AtLeast": operator.ge,
    "Greater": operator.gt,
}


def kind_of(choice: Json) -> tuple[str, Json]:
    return (choice, None) if isinstance(choice, str) else next(iter(choice.items()))


def is_prime(n: int) -> bool:
    if not WITNESSES[-1] < n < 2**64:
        return n in WITNESSES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(pow(a, odd, n) == 1 or any(pow(a, odd << i, n) == n - 1 for i in range(twos)) for a in WITNESSES)


def is_acyclic(edges: list[tuple[int, int]]) -> bool:
    targets: dict[int, list[int]] = {}
    incoming: dict[int, int] = {}
    for start, end in edges:
        targets.setdefault(start, []).append(end)
        incoming[end] = incoming.get(end, 0) + 1
    free = [vertex for vertex in targets if vertex not in incoming]
    while free:
        for end in targets.pop(free.pop(), []):
            incoming[end] -= 1
            free += [end] * (incoming[end] == 0)
    return not targets


def is_graph(kind: str, edges: list[tuple[int, int]], first: int, last: int) -> bool:
    if kind == "Simple":
        return len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges)
    if kind == "Acyclic":
        return is_acyclic(edges)
    if len(edges) < last - first or not all(first <= vertex <= last for edge in edges for vertex in edge):
        return False
    parents = {vertex: vertex for vertex in range(first, last + 1)}

    def root(vertex: int) -> int:
        while parents[vertex] != vertex:
            parents[vertex] = parents[parents[vertex]]
            vertex = parents[vertex]
        return vertex

    for start, end in edges:
        parents[root(start)] = root(end)
    is_connected = len({root(vertex) for vertex in parents}) <= 1
    if kind == "Ring":
        degrees = Counter(vertex for edge in edges for vertex in edge)
        return is_connected and is_graph("Simple", edges, first, last) and all(degrees[own] == 2 for own in parents)
    is_tree = is_connected and len(edges) == max(last - first, 0)
    is_rooted = len({end for _, end in edges} - {first}) == len(edges)
    return {"Connected": is_connected, "Tree": is_tree, "RootedTree": is_tree and is_rooted}[kind]


def text_length(text_kind: Json, text: bytes) -> int | None:
    kind, detail = kind_of(text_kind)
    if kind == "Alphabet":
        return None if text.translate(None, bytes(detail)) else len(text)
    if kind == "Digits":
        digits = text[1:] if detail["is_signed"] and text.startswith(b"-") and text != b"-0" else text
        return len(digits) if DIGITS.fullmatch(digits) and max(digits) < ord("0") + detail["base"] else None
    closing, unclosed = dict(zip(detail[::2], detail[1::2])), []
    for byte in text:
        if byte in closing:
            unclosed.append(closing[byte])
        elif not unclosed or unclosed.pop() != byte:
            return None
    return None if unclosed else len(text)


def pattern_of(extent: Json) -> re.Pattern[bytes]:
    """Matches a value that need not end at a blank."""
    count = b"{0,%d}" % extent["width"] if extent["width"] else b"*"
    return re.compile(b"-?" * extent["is_signed"] + b"[" + re.escape(bytes(extent["characters"])) + b"]" + count)


class Track:
    """One variable: its latest value, and its current list."""

    def __init__(self, variable: Json, rules: Json) -> None:
        self.variable = variable
        self.kind, self.detail = kind_of(variable["kind"])
        self.rules = [(rule, *kind_of(rule["demand"])) for rule in rules]
        self.extent = pattern_of(variable["extent"]) if variable["extent"] else None
        self.value = self.index = 0
        self.key: int | bytes = 0
        self.restart(0, 1)

    def restart(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.values: list[int] = []
        self.keys: set[int | bytes] = set()
        self.totals = [0] * len(self.rules)
        self.seen: list[set[tuple[int | bytes, ...]]] = [set() for _ in self.rules]


class Checker:
    def __init__(self, description: Json, data: bytes, allows_more_blanks: bool) -> None:
        self.tracks = [Track(*own) for own in zip(description["variables"], description["rules"])]
        self.words = {word.encode(): index for index, word in enumerate(description["words"])}
        self.shared: dict[int, set[tuple[int | bytes, ...]]] = {}
        self.data, self.at = data, 0
        self.between = BLANKS if allows_more_blanks else SPACE
        self.is_at_line_start = True
        self.is_glued = self.must_have_blank = False
        self.last: Track | None = None

    def require(self, condition: object, flaw: str) -> None:
        if not condition:
            line = self.data.count(b"\n", 0, self.at) + 1
            raise Invalid(f"line {line}: {flaw}")

    def take(self, pattern: re.Pattern[bytes]) -> bytes:
        found = pattern.match(self.data, self.at)
        taken = found[0] if found else b""
        self.at += len(taken)
        return taken

    def separator(self, track: Track | None) -> None:
        is_joined = track is not None and track is self.last and track.variable["is_unspaced"]
        if not is_joined and not self.is_glued and (self.between is BLANKS or not self.is_at_line_start):
            self.require(self.take(self.between) or not self.must_have_blank, "expected a blank")
        self.last, self.is_at_line_start, self.is_glued = track, False, False
        self.must_have_blank = track is None or track.extent is not None

    def evaluate(self, expression: Json) -> int:
        ((kind, content),) = expression.items()
        if kind == "Constant":
            return int(content)
        if kind == "Value":
            return self.tracks[int(content)].value
        if kind == "Index":
            return self.tracks[int(content)].index
        if kind == "Element":
            track = self.tracks[int(content[0])]
            return track.values[self.place(track, content[1])]
        if kind == "Neighbour":
            beside = self.tracks[content["beside"]]
            back = beside.columns if content["side"] == "Above" else 1
            return self.tracks[int(content["of"])].values[len(beside.values) - back]
        return int(BINARY[content[0]](*map(self.evaluate, content[1])))

    def holds(self, inequality: Json) -> bool:
        left, right = self.evaluate(inequality["left"]), self.evaluate(inequality["right"])
        return bool(BINARY[inequality["relation"]](left, right))

    def applies(self, guard: Json, row: int, column: int) -> bool:
        try:
            has_neighbours = all(row if side == "Above" else column for side in guard["sides"])
            return has_neighbours and all(map(self.holds, guard["when"]))
        except (ArithmeticError, IndexError):
            return False

    def note_listed_cells(self, track: Track) -> None:
        """Replays each earlier list that names cells of this one."""
        for (_, kind, content), places in zip(track.rules, track.seen):
            if kind != "Fixed" or "Listed" not in content["cells"]:
                continue
            numbers, indexes = content["cells"]["Listed"]
            listed = [self.tracks[number] for number in numbers]
            for values in zip(*(own.values for own in listed)):
                for own, value in zip(listed, values):
                    own.value = value
                places.add((self.place(track, indexes),))

    def place(self, track: Track, indexes: Json) -> int:
        """Where some indexes lead in a list or a grid. If they lead out of it, that is past any end."""
        place = 0
        for index, size in zip(map(self.evaluate, indexes), [track.rows, track.columns]):
            place = place * size + index - 1 if 1 <= index <= size else 2**62
        return place

    def parts(self, parts: Json) -> None:
        for kind, content in map(kind_of, parts):
            if kind == "Values":
                for number in content:
                    self.value(self.tracks[number])
            elif kind == "Literal":
                self.separator(None)
                self.require(self.data.startswith(content.encode(), self.at), f"expected {content}")
                self.at += len(content.encode())
            elif kind == "Glue":
                self.is_glued = True
            elif kind == "LineEnd":
                self.take(BLANKS)
                self.require(self.data[self.at : self.at + 1] in b"\n", "expected the end of the line")
                self.last, self.is_at_line_start, self.at = None, True, min(self.at + 1, len(self.data))
                self.is_glued = self.must_have_blank = False
            elif kind == "List":
                self.whole_list(content)
            else:
                fitting = [line for line in content if self.is_at_start_of(line)]
                self.require(fitting, "the line starts with none of the words that it may")
                self.parts(fitting[0])

    def is_at_start_of(self, line: Json) -> bool:
        word, found = line[0]["Literal"].encode(), b"".join(self.next_line()[:1])
        return found.startswith(word) if "Glue" in line else bool(found == word)

    def next_line(self) -> list[bytes]:
        end = self.data.find(b"\n", self.at)
        return self.data[self.at : end if end >= 0 else None].split()

    def has_ended(self) -> bool:
        return not re.compile(rb"\S").search(self.data, self.at)

    def whole_list(self, own: Json) -> None:
        kind, length = kind_of(own["length"])
        rounds = self.evaluate(length) if kind == "Given" else length["rounds"]["most"]
        self.require(rounds >= 0, "the count of the next list is negative")
        members = [self.tracks[number] for number in own["members"]]
        for track in members:
            track.restart(rounds, math.prod(map(self.evaluate, track.variable["dimensions"][1:2])))
            self.note_listed_cells(track)
        if kind == "Given":
            for done in range(rounds):
                before = self.at
                self.parts(own["between"] + own["body"] if done else own["body"])
                # A round that reads nothing is like all that follow it.
                if self.at == before:
                    break
        elif kind == "WithinLine":
            letters = [re.escape(bytes([byte])) for byte in length["tail"].encode()]
            tail = re.compile(BLANKS.pattern.join([b"", *letters, rb"(\n|\Z)"]))
            for done in range(rounds):
                if done >= length["rounds"]["least"] and tail.match(self.data, self.at):
                    break
                self.parts(own["between"] + own["body"] if done else own["body"])
        else:
            self.open_list(own["body"], length["rounds"], length["terminator"])
        for track in members:
            for (rule, kind, content), total in zip(track.rules, track.totals):
                self.require(self.holds_for_list(rule, kind, content, total), f"the list breaks `{rule['text']}`")

    def open_list(self, body: Json, allowed: Json, terminator: str | None) -> None:
        rounds = 0
        while not (self.next_line() == terminator.encode().split() if terminator else self.has_ended()):
            before = self.at
            self.parts(body)
            rounds += 1
            self.require(self.at > before and rounds <= allowed["most"], "expected the end of the list")
        self.require(rounds >= allowed["least"], "the list ends too early")
        if terminator:
            self.parts([{"Literal": word} for word in terminator.split()] + ["LineEnd"])

    def value(self, track: Track) -> None:
        self.separator(track)
        name = track.variable["name"]
        if track.extent:
            token = self.take(track.extent).rstrip()
        elif track.variable["is_unspaced"]:
            token = self.take(CHARACTER)
        elif track.kind == "Text" and ord(" ") in track.detail.get("Alphabet", []):
            token = self.take(REST_OF_LINE).rstrip()
        else:
            token = self.take(TOKEN)
        value = self.read(track, token) if token else None
        self.require(value is not None, f"{name} is missing, or is not written as it should be")
        track.value, track.index = value or 0, len(track.values) + 1
        track.key = token if track.kind == "Text" else track.value
        for number, (rule, kind, content) in enumerate(track.rules):
            if not self.holds_for_value(track, number, kind, content):
                self.require(False, f"{name} breaks `{rule['text']}`")
        track.values.append(track.value)
        track.keys.add(track.key)

    def read(self, track: Track, token: bytes) -> int | None:
        if track.kind == "Text":
            return text_length(track.detail, token)
        if track.kind == "Word":
            return self.words.get(token)
        if track.variable["padding"]:
            return int(token) if token.isdigit() and len(token) == track.variable["padding"] else None
        found, places = NUMBER.fullmatch(token), track.detail or 0
        if not found or len(found[2] or b"") > places:
            return None
        return int(found[1] + (found[2] or b"").ljust(places, b"0"))

    def holds_for_value(self, track: Track, number: int, kind: str, content: Json) -> bool:
        """Also adds the value to what the rule remembers of its list."""
        if kind == "Holds":
            return self.holds(content)
        if kind == "Options":
            return track.value in content[1]
        if kind == "Among":
            return track.key in self.tracks[content["source"]].keys
        if kind == "Sorted":
            return not track.values or BINARY[content[1]](track.values[-1], track.value)
        if kind == "Prime":
            return is_prime(track.value)
        if kind == "Distinct":
            return self.add_new(content, track.seen[number])
        if kind == "Unique":
            return self.add_new(content["variables"], self.shared.setdefault(content["set"], set()))
        if kind == "Characters":
            found = sum(map(bytes(track.key).count, set(content["values"])))
            return bool(BINARY[content["relation"]](found, self.evaluate(content["times"])))
        row, column = divmod(len(track.values), track.columns)
        if kind == "Guarded":
            return not self.applies(content, row, column) or self.holds(content["then"])
        if kind == "Symmetric":
            is_square = track.rows == track.columns
            return is_square and (column >= row or track.values[column * track.columns + row] == track.value)
        if kind == "Fixed":
            cells, indexes = kind_of(content["cells"])
            is_among = {
                "At": cells == "At" and self.place(track, indexes) == len(track.values),
                "Listed": (len(track.values),) in track.seen[number],
                "Border": row in (0, track.rows - 1) or column in (0, track.columns - 1),
                "Diagonal": row == column,
            }
            return not is_among[cells] or BINARY[content["relation"]](track.value, self.evaluate(content["value"]))
        if kind == "Total":
            track.totals[number] += self.evaluate(content["left"])
        elif kind == "Occurs":
            track.totals[number] += track.value in content["values"]
        elif kind == "Variety":
            track.totals[number] += track.key not in track.keys
        elif kind == "Forget":
            self.shared.pop(content[1], None)
        return True

    def add_new(self, variables: list[int], seen: set[tuple[int | bytes, ...]]) -> bool:
        key = tuple(self.tracks[own].key for own in variables)
        is_new = key not in seen
        seen.add(key)
        return is_new

    def holds_for_list(self, rule: Json, kind: str, content: Json, total: int) -> bool:
        if kind == "Graph":
            starts, ends = (self.tracks[own].values for own in content[0])
            return is_graph(content[1], list(zip(starts, ends)), *map(self.evaluate, rule["vertices"]))
        bound = {"Total": "right", "Occurs": "times", "Variety": "times"}.get(kind)
        return bound is None or BINARY[content["relation"]](total, self.evaluate(content[bound]))


def check(description: Json, data: bytes, allows_more_blanks: bool) -> None:
    """Raises `Invalid` unless the input obeys the format."""
    checker = Checker(description, data, allows_more_blanks)
    try:
        checker.parts(description["layout"])
    except (ArithmeticError, IndexError):
        checker.require(False, "a rule divides by zero, or has an index past the end")
    checker.require(checker.has_ended(), "expected the end of the input")
