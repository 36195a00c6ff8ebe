"""What a function's code says, in a form that ignores layout, comments and Python's version."""

import ast
import dis
import itertools
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

_Definition = ast.FunctionDef | ast.Lambda
_IGNORED_FIELDS = ("ctx", "kind", "type_comment", "annotation", "returns", "decorator_list")
# These differ between a module compiled whole and a cell compiled a statement at a time.
_INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")


def meaning(code: CodeType) -> object:
    """Return the syntax tree as plain data or, without trustworthy source, this Python's code."""
    if (definition := _definition(code)) is not None:
        return _plain(definition)
    raw = [[each.co_code.hex(), each.co_exceptiontable.hex()] for each in _within(code)]
    return [sys.implementation.cache_tag, raw, _outline(code)]


def operands(code: CodeType, *operations: str) -> list[str]:
    """Return the names that these operations use, here or in any inner function."""
    steps = (step for each in _within(code) for step in dis.get_instructions(each))
    return sorted({step.argval for step in steps if step.opname in operations})


def attributes(code: CodeType) -> list[str]:
    return operands(code, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")


def called_without_arguments(code: CodeType) -> set[str]:
    steps = (step for each in _within(code) for step in dis.get_instructions(each))
    pairs = itertools.pairwise(s for s in steps if s.opname not in (*_INCIDENTAL, "PRECALL"))
    return {str(named.argval) for named, then in pairs if (then.opname, then.arg) == ("CALL", 0)}


def texts(function: FunctionType) -> list[str]:
    """Return the constant strings in a function's code, apart from its docstring."""
    code, but = function.__code__, function.__doc__
    found, waiting = set(), [each.co_consts for each in _within(code)]
    while waiting:
        for constant in waiting.pop():
            if isinstance(constant, tuple | frozenset):
                waiting.append(tuple(constant))
            elif isinstance(constant, str) and constant != but:
                found.add(constant)
    return sorted(found)


def _definition(code: CodeType) -> _Definition | None:
    """Find the code's source, unless the file was edited after it was imported."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
            fresh = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    place, outline = _spans(code), _outline(code)
    if not any(_spans(each) == place and _outline(each) == outline for each in _within(fresh)):
        return None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, _Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == code.co_firstlineno
    ]
    if len(found) > 1 and place:  # lambdas that share a line; the innermost comes last
        found = [node for node in found if _encloses(node, place)][-1:]
    return found[0] if len(found) == 1 else None


def _first_line(node: _Definition) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _spans(code: CodeType) -> set[tuple[int, ...]]:
    """Return where each step stands in the source, as line, last line, column and last column."""
    steps = (step for step in dis.get_instructions(code) if step.opname.startswith("LOAD"))
    places = (tuple(part or 0 for part in step.positions or ()) for step in steps)
    return {place for place in places if place[2:] != (0, 0)}


def _encloses(node: _Definition, spans: set[tuple[int, ...]]) -> bool:
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return all(start <= (line, left) and (last, right) <= end for line, last, left, right in spans)


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


def _outline(code: CodeType) -> list[object]:
    """List the parameters, and the operations with their names and constants."""
    steps: list[object] = [list(code.co_varnames)]
    for step in dis.get_instructions(code):
        value = step.argval
        if isinstance(value, CodeType):
            steps.append(_outline(value))
        elif step.opname not in _INCIDENTAL:
            value = sorted(map(repr, value)) if isinstance(value, frozenset) else value
            operand = "" if step.opcode in dis.hasjrel else repr(value)
            steps.append([step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), operand])
    return steps


def _plain(node: object) -> object:
    if isinstance(node, list):
        return [_plain(each) for each in node if not _is_inert(each)]
    if not isinstance(node, ast.AST):
        return repr(node)
    # Later versions of Python add fields, which are empty in code that an earlier one can run.
    fields = {
        name: _plain(value)
        for name, value in ast.iter_fields(node)
        if name not in _IGNORED_FIELDS and value is not None and value != []
    }
    return [type(node).__name__, fields]


def _is_inert(node: object) -> bool:
    """Tell whether this is a docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
