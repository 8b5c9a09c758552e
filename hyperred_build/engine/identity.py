"""What a stage's output depends on besides its inputs and settings: the code, SQL and data files that it can reach.

The walk goes by name, not by module, so that a change to one reader or one row type leaves the other stages done.
Comments, docstrings, layout and the place of a definition do not count. Nor do other libraries' versions.
"""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from hyperred_build.engine.contents import contents_hash
from hyperred_build.engine.database import SQL

_PACKAGES = ("hyperred", "hyperred_build", "cubere")
_PLUMBING = re.compile(
    r"hyperred_build\.(settings|engine\.(errors|database\.(sql|opened)|stage\.Output|collaborator|folder|manifest|progress|tables))\b"
)
"""What decides where rows go and what is said meanwhile, but not which rows there are."""

_SQL_NAME = re.compile(r"\w+(/\w*)*")
_SQL_COMMENT = re.compile(r"^ *--.*\n", re.MULTILINE)
_Definition = ast.FunctionDef | ast.ClassDef


@cache
def code_identity(kind: type, *members: str) -> str:
    """Return a hash of these members of a class, and of all that they reach."""
    return hashlib.sha256("\n".join(sorted(reached_by(kind, *members))).encode()).hexdigest()[:32]


def reached_by(kind: type, *members: str) -> set[str]:
    """Return the source of each definition and query that the members reach, and a hash of each data file."""
    walk = _Walk(kind)
    for member in members:
        walk.member(member)
    return walk.reached


class _Module:
    """A module's source, by the names that it binds."""

    def __init__(self, name: str, source: bytes) -> None:
        self.name = name
        self.imports: dict[str, str] = {}  # each name's dotted origin, wherever in the module it is imported
        self.classes: dict[str, ast.ClassDef] = {}
        tree = ast.parse(source)
        for node in list(_statements(tree)):
            if isinstance(node, ast.ImportFrom | ast.Import):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                self.imports |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
            elif isinstance(node, _Definition):
                node.body = [statement for statement in node.body if _is_code(statement)] or [ast.Pass()]
                self.classes |= {node.name: node} if isinstance(node, ast.ClassDef) else {}
        self.definitions = _by_name(filter(_is_code, tree.body))


class _Walk:
    def __init__(self, kind: type) -> None:
        self.reached: set[str] = set()
        self._seen: set[ast.AST] = set()
        self._members = [
            (module, _by_name(module.classes[base.__name__].body))
            for base in kind.__mro__
            if (module := _module(base.__module__))
        ]

    def member(self, name: str) -> None:
        for module, members in self._members:
            for statement in members.get(name, ()):
                self._add(statement, module, is_member=True)

    def _add(self, statement: ast.stmt, module: _Module, *, is_member: bool = False) -> None:
        if statement in self._seen:
            return
        self._seen.add(statement)
        self.reached.add(ast.unparse(statement))
        for node in ast.walk(statement):
            match node:
                case ast.Attribute(ast.Name("self") | ast.Call(ast.Name("super")), attribute) if is_member:
                    self.member(attribute)
                case ast.Attribute(ast.Name(name), attribute) if name in module.imports:
                    self._follow(f"{module.imports[name]}.{attribute}")
                case ast.Name(name):
                    self._follow(f"{module.name}.{name}")
                case ast.Constant(str(text)) if _SQL_NAME.fullmatch(text):
                    self.reached.update(_queries(text))

    def _follow(self, dotted: str) -> None:
        module_name, _, name = dotted.rpartition(".")
        if _PLUMBING.match(dotted) or not (module := _module(module_name)):
            return
        if name in module.definitions:
            for statement in (*module.definitions[name], *module.definitions.get("", ())):
                self._add(statement, module)
            if isinstance(path := getattr(import_module(module_name), name, None), Path) and path.is_file():
                self.reached.add(contents_hash(path))
        elif module.imports.get(name, dotted) != dotted:  # a package may import its own module
            self._follow(module.imports[name])


@cache
def _module(name: str) -> _Module | None:
    """Return a module of this project, or None for anything else that a dotted name may begin with."""
    try:
        spec = find_spec(name) if name.partition(".")[0] in _PACKAGES else None
    except ModuleNotFoundError:
        return None
    return _Module(name, Path(spec.origin).read_bytes()) if spec and spec.origin else None


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree but for its expressions, which are most of it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _by_name(statements: Iterable[ast.stmt]) -> dict[str, list[ast.stmt]]:
    """Group statements by the names that they bind. One that binds none may change any, and goes under ""."""
    grouped = defaultdict(list)
    for statement in statements:
        for name in list(_bound_names(statement)) or [""]:
            grouped[name].append(statement)
    return grouped


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, _Definition):
        yield statement.name
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        yield from (node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))


def _is_code(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING")):
            return False
    return True


@cache
def _queries(name: str) -> list[str]:
    """Return the SQL file of this name, or those in the folder of this name."""
    root = Path(str(SQL))
    files = [*root.glob(f"{name}.sql"), *root.glob(f"{name}/*.sql")]
    return [file.name + _SQL_COMMENT.sub("", file.read_text(encoding="utf-8")) for file in files]
