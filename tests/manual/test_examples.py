"""Run each page's examples in order, in this process, in a folder of stand-ins for the files that they name.

Every Python example runs. So does every shell command, but for those in `NOT_RUN`, which are checked
as far as they can be.
"""

import re
import shlex
import shutil
import string
from itertools import pairwise
from pathlib import Path

import pytest
import typer

from reelmatch.cli.app import command_line
from tests.manual.pages import PAGES, ROOT, tokens_of
from tests.manual.stand_ins import arrays, stock

SHELLS = ("sh", "bash", "console", "")
NOT_EXAMPLES = ("text", "json", "toml")


def parses(words):
    """By the real command line, which knows every option and the type of its value."""
    command, rest = command_line(), words[1:]
    context = typer.Context(command)
    while hasattr(command, "commands"):
        command, rest = command.commands[rest[0]], rest[1:]
    config = command.make_context(command.name, rest, parent=context).params.get("config")
    assert config is None or (ROOT / config).is_file()


def has_its_options(words):
    """Benchmarks import their rivals, which are not installed, so their source is read."""
    module = words[2].replace(".", "/") + ".py" if words[1] == "-m" else words[1]
    source = (ROOT / module).read_text(encoding="utf-8")
    assert [option for option in options_in(words) if f'"{option}"' not in source] == []


def dask_has_its_options(words):
    command = pytest.importorskip(f"distributed.cli.dask_{words[1]}").main
    assert set(options_in(words)) <= {
        name for each in command.params for name in each.opts + each.secondary_opts
    }


def is_a_script(words):
    assert (ROOT / words[1]).is_file()


NOT_RUN = [
    (r"reelmatch review\b", "a server, which runs until it is stopped", parses),
    (r"reelmatch .* --cluster ", "needs a cluster", parses),
    (r"reelmatch .* \.\./shared/", "needs the public data", parses),
    (r"reelmatch (train|evaluate) training/configs/(?!neumatch-own)", "slow, or needs labels", parses),
    (r"reelmatch .* --transcribe", "needs Whisper", parses),
    (r"python (-m (benchmarks|training)\.|scripts/)", "a benchmark, training or a tool", has_its_options),
    (r"dask ", "a server", dask_has_its_options),
    (r"(sh|bash) ", "an install", is_a_script),
    (r"(openssl|pip) ", "another program's command", None),
]


def options_in(words):
    return [word.partition("=")[0] for word in words if word.startswith("--")]


def commands_in(block):
    """Each command's words, with the block's own variables filled in."""
    rows = block.content.replace("\\\n", " ").splitlines()
    if block.info == "console":
        rows = [row.removeprefix("$ ") for row in rows if row.startswith("$ ")]
    variables = {}
    for row in rows:
        words = shlex.split(string.Template(row).substitute(variables), comments=True)
        if len(words) == 1 and "=" in words[0]:
            variables.update([words[0].split("=", 1)])
        elif words:
            yield words


def examples_of(page):
    return [token for token in tokens_of(page) if token.type == "fence" and token.info not in NOT_EXAMPLES]


def run(words, capsys):
    assert words[0] == "reelmatch", "neither a command of ours nor listed in NOT_RUN"
    outputs = [Path(name) for flag, name in pairwise(words) if flag in ("-o", "--output")]
    capsys.readouterr()
    assert not command_line().main(words[1:], prog_name="reelmatch", standalone_mode=False)
    assert all(output.stat().st_size for output in outputs) if outputs else capsys.readouterr().out


def follow(words, capsys):
    for pattern, _, check in NOT_RUN:
        if re.match(pattern, " ".join(words)):
            return check and check(words)
    return run(words, capsys)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    stock(folder)
    return folder


@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=lambda page: page.name)
def test_the_examples_work(page, stocked, tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(stocked, tmp_path / "reader")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("REELMATCH_LIBRARY", str(folder / "library"))
    names = arrays()
    for block in examples_of(page):
        if block.info == "python":
            # The blank rows make a traceback give the page's own line.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
            continue
        assert block.info in SHELLS
        for words in commands_in(block):
            try:
                follow(words, capsys)
            except Exception as error:
                error.add_note(f"In {page.name}: {shlex.join(words)}")
                raise
