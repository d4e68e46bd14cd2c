"""Which of a notebook's names a piece of code reads, sets and changes."""

import ast
import dis
from collections.abc import Mapping
from types import CodeType, ModuleType
from typing import Any


def _operands(code: CodeType, *operations: str) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _inner(code: CodeType) -> list[CodeType]:
    return [value for value in code.co_consts if isinstance(value, CodeType)]


def read_by(code: CodeType) -> set[str]:
    """The global names that the code reads, in the functions that it defines too."""
    return _operands(code, "LOAD_NAME", "LOAD_GLOBAL").union(*map(read_by, _inner(code)))


def set_by(code: CodeType) -> set[str]:
    """The global names that the code may assign, define, import or delete."""
    return _operands(code, "STORE_NAME", "STORE_GLOBAL", "DELETE_NAME")


def changed_by(tree: ast.AST, namespace: Mapping[str, Any]) -> set[str]:
    """The names whose values the code changes in place, as in `X[0] = 1` and `rows.append(1)`."""
    targets: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                targets.append(node.value)
            case ast.AugAssign():
                targets.append(node.target)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=receiver))):
                targets.append(receiver)
    names = set()
    for target in targets:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name) and not isinstance(namespace.get(target.id), ModuleType):
            names.add(target.id)
    return names
