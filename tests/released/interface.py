"""The public names of `core` and `hook`. Run by a release's Python, this prints its `names.txt`."""

import ast
import inspect
from importlib import import_module
from pathlib import Path


def public_names():
    """Each name that a public module defines, with the methods and fields of its classes."""
    for package in ("core", "hook"):
        root = Path(import_module(package).__file__).parent
        for file in sorted(root.rglob("*.py")):
            parts = [package, *file.relative_to(root).with_suffix("").parts]
            module = ".".join(parts).removesuffix(".__init__")
            if "migrations" not in parts and "._" not in module:
                yield from ((module, name) for name in _defined(ast.parse(file.read_bytes())))


def look_up(module, name):
    """Raises AttributeError if it is gone. A field of a class has no value, and gives None."""
    owner, _, member = name.partition(".")
    found = getattr(import_module(module), owner)
    if not member:
        return found
    fields = {field for base in found.__mro__ for field in inspect.get_annotations(base)}
    return None if member in fields else getattr(found, member)


def parameters(thing):
    """In order. `name?` has a default, and those after `*` are passed by keyword."""
    if not (inspect.isfunction(thing) or inspect.isclass(thing)):
        return []
    try:
        found = inspect.signature(thing).parameters.values()
    except ValueError:  # A class that is built as a built-in is, such as an exception.
        return []
    named = [one for one in found if one.kind not in {one.VAR_KEYWORD, one.VAR_POSITIONAL}]
    words = [one.name + "?" * (one.default is not one.empty) for one in named]
    words.insert(sum(one.kind is not one.KEYWORD_ONLY for one in named), "*")
    return words


def _defined(scope):
    for node in scope.body:
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        assigned = [n.id for t in filter(None, targets) for n in ast.walk(t) if hasattr(n, "id")]
        for name in [node.name] if hasattr(node, "name") else assigned:
            if not name.startswith("_"):
                yield name
                if isinstance(node, ast.ClassDef):
                    yield from (f"{name}.{member}" for member in _defined(node))


if __name__ == "__main__":
    for module, name in public_names():
        print(module, name, *parameters(look_up(module, name)))  # noqa: T201 - It is the result.
