"""The fork server of a Python program. mod.rs describes the protocol.

JUDGE_TRACE says how many lines of a run are traced. With `--lines` after the program, this only lists its lines.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import ctypes
import gc
import mmap
import os
import resource  # noqa: F401 - `os.wait4` would import it for each run
import struct
import sys
from types import CodeType, FrameType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

MOST_EDGES, COMPARISONS, GREETING = 8192, 509, 0x6A756467
PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2

edges: dict[tuple[int, int], int] = {}
operands: dict[int, tuple[int, int]] = {}
last_left: object = None
previous_line = 0
lines_left = int(os.environ.get("JUDGE_TRACE", "0"))


def left(value: object) -> object:
    global last_left
    last_left = value
    return value


def right(site: int, value: object) -> object:
    if type(value) is int and type(last_left) is int and value != last_left and abs(value) | abs(last_left) < 2**63:
        operands[site % COMPARISONS] = (last_left, value)
    return value


def compiled(path: str) -> CodeType:
    """When it is traced, each `a == b` becomes `left(a) == right(site, b)`."""
    with open(path, "rb") as file:
        source = file.read()
    if not lines_left:
        return compile(source, path, "exec", dont_inherit=True)
    import ast

    def call(name: str, *arguments: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), arguments[-1])

    tree = ast.parse(source, path)
    for site, node in enumerate([node for node in ast.walk(tree) if isinstance(node, ast.Compare)]):
        if len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            node.left = call("_judge_left", node.left)
            node.comparators[0] = call("_judge_right", ast.Constant(site), node.comparators[0])
    vars(builtins).update(_judge_left=left, _judge_right=right)
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from parts(constant)


def preload(code: CodeType) -> None:
    """Imports what the program may, but for its own modules: those could read the input."""
    import dis

    names = {step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"}
    own = {name.partition(".")[0] for name in os.listdir(sys.path[0])}
    for name in sorted(names):
        if name.partition(".")[0] not in own:
            try:
                __import__(name)
            except (ImportError, ValueError):
                continue


def trace_call(frame: FrameType, _event: str, _argument: object) -> Any:
    return trace_line if frame.f_code.co_filename == sys.argv[0] else None


def trace_line(frame: FrameType, event: str, _argument: object) -> Any:
    global previous_line, lines_left
    if event == "line":
        edge = (previous_line, frame.f_lineno)
        edges[edge] = edges.get(edge, 0) + 1
        previous_line, lines_left = frame.f_lineno, lines_left - 1
        if lines_left <= 0:
            sys.settrace(None)
    return trace_line


def run(code: CodeType, shared: mmap.mmap) -> NoReturn:
    """Does what the interpreter does for a script, without the slow part of its exit."""
    status, threading = 1, sys.modules.get("threading")
    try:
        if lines_left:
            sys.settrace(trace_call)
            if threading:
                threading.settrace(trace_call)
        try:
            exec(code, vars(sys.modules["__main__"]))  # noqa: S102 - running the program is the job
        except SystemExit as end:
            if end.code:
                raise
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        status = 0
    finally:
        try:
            if edges:
                counted = [struct.pack("iiI", *edge, count) for edge, count in edges.items()][:MOST_EDGES]
                pairs = [struct.pack("qq", *pair) for pair in operands.values()]
                shared.write(b"".join([struct.pack("II", len(counted), len(pairs)), *counted, *pairs]))
        finally:
            os._exit(status)


def fork_refuser(path: str) -> Callable[[], bool]:
    with open(path, "rb") as file:
        instructions = file.read()
    if not instructions:
        return lambda: True
    buffer, prctl = ctypes.create_string_buffer(instructions), ctypes.CDLL(None).prctl
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(buffer))
    return lambda: len(buffer) > 0 and prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program) == 0


def serve(code: CodeType, folder: str) -> None:
    judge, shared = os.dup(0), mmap.mmap(-1, 8 + 12 * MOST_EDGES + 16 * COMPARISONS)
    for stream, path in enumerate([f"{folder}/input", f"{folder}/output", os.devnull]):
        file = os.open(path, os.O_WRONLY if stream else os.O_RDONLY)
        os.dup2(file, stream)
        os.close(file)
    refuse_forks = fork_refuser(f"{folder}/filter")
    preload(code)
    program = ModuleType("__main__")
    program.__file__ = sys.argv[0]
    sys.modules["_judge_server"], sys.modules["__main__"] = sys.modules["__main__"], program
    # A collection in a child would touch, and so copy, every page of the heap.
    getattr(gc, "freeze", gc.collect)()
    os.write(judge, struct.pack("I", GREETING))

    while request := os.read(judge, 32):
        milliseconds, argument = struct.unpack("I28s", request)
        if argument[0]:
            sys.argv[1] = argument.rstrip(b"\0").decode()
        os.lseek(0, 0, os.SEEK_SET)
        os.lseek(1, 0, os.SEEK_SET)
        child = os.fork()
        if child == 0:
            os.close(judge)
            _signal.setitimer(_signal.ITIMER_REAL, milliseconds / 1000)
            if not refuse_forks():
                os._exit(1)
            run(code, shared)
        _, status, usage = os.wait4(child, 0)
        counted, pairs = struct.unpack_from("II", shared)
        head = struct.pack("III", status, usage.ru_maxrss, os.lseek(1, 0, os.SEEK_CUR))
        os.write(judge, head + shared[: 8 + 12 * counted + 16 * pairs])
        shared[:8] = bytes(8)


def main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    code = compiled(sys.argv[0])
    if sys.argv[1:] == ["--lines"]:
        import dis

        print(*{line for part in parts(code) for _, line in dis.findlinestarts(part) if line}, sep="\n")
    else:
        serve(code, os.environ["JUDGE_SERVER"])


main()
