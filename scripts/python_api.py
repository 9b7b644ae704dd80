"""Holds the Python package to its released names and signatures: python_api.py check|record FILE."""

import ast
import dataclasses
import enum
import importlib
import inspect
import pkgutil
import sys
import typing
from collections.abc import Iterator
from inspect import Parameter
from pathlib import Path
from typing import Any

PACKAGE = "carryover"


def entries() -> Iterator[str]:
    """Yields a line for each promise. A callable's ends in its parameters."""
    folders = importlib.import_module(PACKAGE).__path__
    public = [found.name for found in pkgutil.iter_modules(folders, f"{PACKAGE}.") if "._" not in found.name]
    for module in map(importlib.import_module, [PACKAGE, *public]):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))


def describe(name: str, value: Any) -> Iterator[str]:
    if inspect.isclass(value):
        yield from describe_class(name, value)
    elif inspect.isroutine(value):
        yield f"{'async ' if inspect.iscoroutinefunction(value) else ''}{name}{parameters(value)}"
    elif typing.get_origin(value) is typing.Literal:
        yield from (f"{name} allows {choice!r}" for choice in typing.get_args(value))
    else:
        yield name


def describe_class(name: str, cls: Any) -> Iterator[str]:
    yield name
    for base in cls.__mro__[1:]:
        if not base.__name__.startswith("_") and base not in (object, typing.Generic) and is_nameable(base):
            yield f"{name} is a {base.__name__}"
    if typing.is_typeddict(cls):
        yield from (f"{name}.{key}" for key in cls.__annotations__)
        yield f"{name} requires {sorted(cls.__required_keys__)}"
        return
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(cls))
    if isinstance(cls, enum.EnumType):
        yield from (f"{name}.{key} = {member.value!r}" for key, member in typing.cast(Any, cls).__members__.items())
        return
    # What a class inherits from a framework is the framework's to keep.
    for member in {member for base in cls.__mro__ if is_ours(base) for member in vars(base)}:
        value = getattr(cls, member)
        if not member.startswith("_") or (member.endswith("__") and is_written(member, value)):
            yield from describe(f"{name}.{member}", value)


def is_ours(cls: type) -> bool:
    return cls.__module__.partition(".")[0] == PACKAGE


def is_nameable(cls: type) -> bool:
    return not is_ours(cls) or cls.__name__ in importlib.import_module(PACKAGE).__all__


def is_written(name: str, value: Any) -> bool:
    """Leaves out the special methods that dataclasses add, which vary with Python's version."""
    return inspect.isfunction(value) and (
        name == "__init__" or f"{PACKAGE}/" in Path(value.__code__.co_filename).as_posix()
    )


def parameters(function: Any) -> str:
    def bare(parameter: Parameter) -> Parameter:
        plain = parameter.default is Parameter.empty or type(parameter.default) in (type(None), bool, int, float, str)
        return parameter.replace(annotation=Parameter.empty, default=parameter.default if plain else ...)

    return str(inspect.Signature([bare(parameter) for parameter in inspect.signature(function).parameters.values()]))


@dataclasses.dataclass
class Signature:
    positional: list[str]
    keywords: set[str]
    defaults: dict[str, str]
    stars: set[str]

    @classmethod
    def parse(cls, text: str) -> "Signature":
        args = typing.cast(ast.FunctionDef, ast.parse(f"def f({text}: ...").body[0]).args
        ordered = args.posonlyargs + args.args
        defaults = [*zip(reversed(ordered), reversed(args.defaults), strict=False)]
        return cls(
            positional=[arg.arg for arg in ordered],
            keywords={arg.arg for arg in args.args + args.kwonlyargs},
            defaults={
                arg.arg: ast.unparse(default)
                for arg, default in [*defaults, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]
                if default
            },
            stars={star for star, arg in (("*", args.vararg), ("**", args.kwarg)) if arg},
        )

    def required(self) -> set[str]:
        return {*self.positional, *self.keywords} - self.defaults.keys()

    def serves_callers_of(self, old: "Signature") -> bool:
        return (
            (self.positional if "*" in old.stars else self.positional[: len(old.positional)]) == old.positional
            and self.keywords >= old.keywords
            and self.defaults.items() >= old.defaults.items()
            and self.required() <= old.required()
            and self.stars >= old.stars
        )


def breaks(released: list[str], current: list[str]) -> Iterator[str]:
    now = dict(line.partition("(")[::2] for line in current)
    for line in released:
        name, _, signature = line.partition("(")
        if name not in now:
            yield f"removed or changed: {line}"
        elif signature and not (now[name] and Signature.parse(now[name]).serves_callers_of(Signature.parse(signature))):
            yield f"{line} became ({now[name]}"


def main() -> None:
    match sys.argv[1:]:
        case ["record", file]:
            Path(file).write_text("".join(f"{line}\n" for line in sorted(set(entries()))))
        case ["check", file]:
            sys.exit("\n".join(breaks(Path(file).read_text().splitlines(), list(entries()))) or None)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
