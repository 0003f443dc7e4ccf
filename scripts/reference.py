"""Write docs/reference.md from the commands and the public names. Run it after changing either.

Signatures and docstrings are read from the source, since each Python prints live ones in its own way.
"""

import ast
import inspect
import pkgutil
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from pathlib import Path
from typing import Any

import reelmatch
from reelmatch.cli.app import command_line

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
WIDTH = 100

INTRODUCTION = """\
# Reference

[Commands](#commands), [calls](#calls), [results](#results), [errors](#errors) and
[environment variables](#environment-variables). `python scripts/reference.py` writes this page."""

COMMANDS = """\
## Commands

Results go to stdout, or with `-o` to [files](formats.md). Progress and messages go to stderr. The exit status
is 0 for success, 1 for bad input, 2 for a wrong command line and 130 after Ctrl-C. `reelmatch --version`
prints the version."""

CALLS = """\
## Calls

`PathLike` is a string or a `Path`, and `Footage` is one or several of them: files or folders. `library` is a
`Library`, a folder, or `None` for the default. Messages go to the logger `reelmatch`."""

RESULTS = """\
## Results

These are frozen values. Times are `Fraction`s of a second from the film's first frame, and ends are
exclusive. `Floats` and `Ints` are NumPy arrays."""

ENVIRONMENT = {
    "REELMATCH_LIBRARY": "The [library](library.md)'s folder, where `--library` is not given.",
    "REELMATCH_MODELS": "The folder of compiled models. Default: `~/.cache/reelmatch/models` on Linux.",
    "REELMATCH_THREADS": "How many cores to decode and encode on. Default: all, up to 16.",
    "HF_HOME": "Where Hugging Face keeps the models that it downloads. Default: `~/.cache/huggingface`.",
}


def reference() -> str:
    public = [getattr(reelmatch, name) for name in reelmatch.__all__]
    calls = [each for each in public if inspect.isfunction(each)]
    errors = [reelmatch.ReelmatchError, *reelmatch.ReelmatchError.__subclasses__()]
    blocks = [
        INTRODUCTION,
        COMMANDS,
        *command_blocks(command_line(), "reelmatch"),
        CALLS,
        *(block for call in [*calls, reelmatch.Library] for block in call_blocks(call)),
        RESULTS,
        *(block for result in results_of(calls) for block in result_blocks(result)),
        "## Errors",
        "`reelmatch.ReelmatchError` catches them all. The others are in `reelmatch.errors`.",
        table(
            ["Error", "Meaning"],
            (
                [f"`{error.__name__}`", docstring(source_of(error))]
                for error in errors
                if error.__module__ == reelmatch.ReelmatchError.__module__
            ),
        ),
        "## Environment variables",
        table(["Variable", "Meaning"], ([f"`{name}`", meaning] for name, meaning in ENVIRONMENT.items())),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def command_blocks(command: Any, path: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for name, subcommand in command.commands.items():
            yield from command_blocks(subcommand, f"{path} {name}")
        return
    arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
    yield f"### {path}"
    yield f"```text\n{' '.join([path, *arguments, '[OPTIONS]'])}\n```"
    yield inspect.cleandoc(command.help)
    yield table(["Argument or option", "Meaning"], map(parameter_row, command.params))


def parameter_row(parameter: Any) -> list[str]:
    if parameter.param_type_name == "argument":
        return [f"`{parameter.metavar.strip('[]')}`", parameter.help or ""]
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return [f"`{names}`", parameter.help + (" On by default." if parameter.default else "")]
    is_number = isinstance(parameter.default, int | float)
    value = parameter.metavar or ("N" if is_number else parameter.opts[0].lstrip("-").upper())
    shows_default = parameter.default is not None and parameter.show_default
    return [
        f"`{names} {value}`",
        parameter.help + (f" Default: {parameter.default}." if shows_default else ""),
    ]


def call_blocks(call: Any) -> Iterator[str]:
    node = source_of(call)
    yield f"### reelmatch.{node.name}"
    yield f"```text\n{signature(source_of(call.__init__) if inspect.isclass(call) else node, call)}\n```"
    yield docstring(node)


def signature(function: ast.FunctionDef, owner: Any) -> str:
    """As it is written, less `self`, and with the value of each default that is a named constant."""
    taken, namespace = function.args, vars(sys.modules[owner.__module__])

    def written(argument: ast.arg, default: ast.expr | None) -> str:
        text = f"{argument.arg}: {annotation(argument.annotation)}"
        if default is None:
            return text
        value = repr(namespace[default.id]) if isinstance(default, ast.Name) else ast.unparse(default)
        return f"{text} = {value}"

    defaults = [None] * (len(taken.args) - len(taken.defaults)) + taken.defaults
    parts = [written(*pair) for pair in zip(taken.args, defaults, strict=True) if pair[0].arg != "self"]
    if taken.kwonlyargs:
        parts += ["*", *map(written, taken.kwonlyargs, taken.kw_defaults)]
    name, returns = function.name, f" -> {annotation(function.returns)}"
    if name == "__init__":
        name, returns = owner.__name__, ""
    line = f"{name}({', '.join(parts)}){returns}"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){returns}"])


def results_of(calls: Iterable[Any]) -> list[type]:
    """The classes that the calls return, and those of their fields, by name."""
    found: set[type] = set()
    waiting = [(call, source_of(call).returns) for call in calls]
    while waiting:
        owner, written = waiting.pop()
        for name in re.findall(r"\w[\w.]*", annotation(written)):
            named = named_in(sys.modules[owner.__module__], name)
            if inspect.isclass(named) and named.__module__.startswith("reelmatch.") and named not in found:
                found.add(named)
                fields = [each for each in source_of(named).body if isinstance(each, ast.AnnAssign)]
                waiting += [(named, field.annotation) for field in fields]
    return sorted(found - {reelmatch.Library}, key=lambda result: result.__name__)


def named_in(module: Any, name: str) -> Any:
    """What a dotted name means in a module, even one that it imports only for type checkers."""
    first, *rest = name.split(".")
    named = getattr(module, first, None)
    for node in ast.walk(source_tree(module)) if named is None else ():
        if isinstance(node, ast.ImportFrom) and first in (alias.name for alias in node.names):
            named = pkgutil.resolve_name(f"{node.module}.{first}")
    return reduce(getattr, rest, named)


def result_blocks(result: type) -> Iterator[str]:
    node = source_of(result)
    rows = []
    for member, after in zip(node.body, [*node.body[1:], None], strict=True):
        note = after.value.value if isinstance(after, ast.Expr) else ""
        match member:
            case ast.AnnAssign(target=ast.Name(id=name)):
                rows.append([f"`{name}`", f"`{annotation(member.annotation)}`", note])
            case ast.Assign(targets=[ast.Name(id=name)]):
                rows.append([f"`{name}`", f"`{ast.unparse(member.value)}`", note])
            case ast.FunctionDef(name=name) if isinstance(getattr(result, name), property):
                rows.append([f"`{name}`", f"`{annotation(member.returns)}`", docstring(member)])
            case ast.FunctionDef(name=name, decorator_list=[]) if not name.startswith("_"):
                call, _, returns = signature(member, result).rpartition(" -> ")
                rows.append([f"`{call}`", f"`{returns}`", docstring(member)])
    yield f"### {node.name}"
    yield f"In `{result.__module__}`. {docstring(node)}".strip()
    yield table(["Member", "Type", "Meaning"], rows)


def source_of(definition: Any) -> Any:
    return source_tree(definition).body[0]


@cache
def source_tree(definition: Any) -> ast.Module:
    return ast.parse(textwrap.dedent(inspect.getsource(definition)))


def annotation(node: ast.expr | None) -> str:
    return ast.unparse(node).replace("'", "")


def docstring(node: ast.FunctionDef | ast.ClassDef) -> str:
    """As Markdown: an "Args:" section becomes a list."""
    text = re.sub(r"^Args:\n", "", ast.get_docstring(node) or "", flags=re.MULTILINE)
    return re.sub(r"^    (\w+):", r"- `\1`:", text, flags=re.MULTILINE)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
