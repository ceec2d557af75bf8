"""Digests of what a job depends on beyond its input files. A job reruns when its digest changes."""

import ast
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

SOURCE = Path(__file__).parents[3]
# These import all of their members. A job depends only on the members that it names.
REGISTRIES = ("scorematch.models", "scorematch.methods")
# Imports that no job reaches at run time: a fit does not draw itself.
UNUSED_IMPORTS = {("scorematch.result", "scorematch.plotting")}
# The libraries whose version can move a number or a pixel, by import name.
LIBRARIES = {
    "Bio": "biopython",
    "matplotlib": "matplotlib",
    "numpy": "numpy",
    "pandas": "pandas",
    "PIL": "pillow",
    "scipy": "scipy",
    "skimage": "scikit-image",
}


@dataclass(frozen=True)
class _Module:
    imports: tuple[tuple[str, str], ...]  # (module, name in it or "")
    strings: frozenset[str]


def code_digest(modules: Iterable[str], settings: object = None) -> str:
    """Covers the source of ``dependencies`` and the versions of the libraries that it imports."""
    digest = hashlib.sha256()
    for name in sorted(dependencies(modules, settings)):
        digest.update(version_of(name).encode() if name in LIBRARIES else _path(name).read_bytes())
    return digest.hexdigest()[:16]


def dependencies(modules: Iterable[str], settings: object = None) -> set[str]:
    """All that the modules import, with the models and methods that their code or the settings name."""
    found = _closure(modules)
    ours = [_read(name) for name in found if name.startswith("scorematch.replication.")]
    words = set(_strings(settings)).union(*(module.strings for module in ours))
    named = [
        member
        for registry in found.intersection(REGISTRIES)
        for member in members(registry)
        if member.rpartition(".")[2] in words
    ]
    if any(("scorematch.methods", "applicable") in module.imports for module in ours):
        named += members("scorematch.methods")
    return found | _closure(named)


def members(package: str) -> list[str]:
    return [f"{package}.{path.stem}" for path in sorted(_path(package).parent.glob("[a-z]*.py"))]


def files_digest(*paths: Path) -> str:
    """Covers names, sizes and times of files and folders. Reading a user's photographs would be too slow."""
    digest = hashlib.sha256()
    for path in paths:
        for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
            status = file.stat()
            digest.update(repr((str(file.relative_to(path)), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()[:16]


@cache
def version_of(library: str) -> str:
    return version(LIBRARIES[library])


def _closure(modules: Iterable[str]) -> set[str]:
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found and name not in LIBRARIES and _path(name).name != "__init__.py":
            imported = (source for pair in _read(name).imports for source in _sources(*pair))
            waiting += (source for source in imported if (name, source) not in UNUSED_IMPORTS)
        found.add(name)
    return found


@cache
def _sources(module: str, name: str) -> list[str]:
    """Where ``from module import name`` gets its code. Of a package's imports only that name is followed."""
    top = module.partition(".")[0]
    if top != "scorematch":
        return [top] if top in LIBRARIES else []
    if name and _path(f"{module}.{name}").exists():
        return [f"{module}.{name}"]
    if not _path(module).exists():
        return []  # the job itself reports the bad import
    if _path(module).name == "__init__.py":
        for origin, imported in _read(module).imports:
            if name and imported == name and origin != module:
                return _sources(origin, name)
    return [module]


@cache
def _path(module: str) -> Path:
    place = SOURCE.joinpath(*module.split("."))
    return place / "__init__.py" if place.is_dir() else place.with_suffix(".py")


@cache
def _read(module: str) -> _Module:
    imports: list[tuple[str, str]] = []
    strings = set()
    waiting: list[ast.AST] = [ast.parse(_path(module).read_bytes(), _path(module))]
    while waiting:
        match node := waiting.pop():
            case ast.If(test=ast.Name("TYPE_CHECKING")):
                pass
            case ast.Import(names):
                imports += [(alias.name, "") for alias in names]
            case ast.ImportFrom(str(origin), names, level=0):  # the linter bans relative imports
                imports += [(origin, alias.name) for alias in names]
            case ast.Constant(str(text)):
                strings.add(text)
            case _:
                waiting += ast.iter_child_nodes(node)
    return _Module(tuple(imports), frozenset(strings))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
