"""How much is told, to a command's user and to a program."""

import logging

import click
import pytest

import semalign_neo as sa
from semalign_neo.cli import cli
from semalign_neo.cli.group import Command
from semalign_neo.runtime.progress import LOGGER, detail, progress, say, warn


@click.command(cls=Command)
def talk():
    detail("100% of it")
    say("step")
    warn("odd")
    raise sa.InputError("bad")


@pytest.mark.parametrize(
    ("options", "told"), [([], "step\n"), (["--quiet"], ""), (["--verbose"], "100% of it\nstep\n")]
)
def test_a_command_tells_as_much_as_is_asked_and_always_warns(run_cli, monkeypatch, options, told):
    monkeypatch.setitem(cli.commands, "talk", talk)
    assert run_cli("talk", *options) == (2, "", told + "Warning: odd\nError: bad\n")


def test_a_program_without_logging_hears_the_steps_until_it_raises_the_level(capsys):
    LOGGER.handlers, LOGGER.propagate = [], False
    LOGGER.setLevel(logging.NOTSET)
    say("step")
    detail("fine print")
    LOGGER.setLevel(logging.WARNING)
    say("silenced")
    with progress("Counting", 1, "things") as advance:
        assert not hasattr(advance, "__self__")  # no bar is behind it
    assert capsys.readouterr().err == "step\n"


def test_a_program_with_logging_gets_records_and_warnings_and_no_print(caplog, capsys):
    LOGGER.handlers = []
    say("step")
    with pytest.warns(sa.SemAlignWarning, match="odd"):
        warn("odd")
    assert caplog.record_tuples == [("semalign_neo", logging.INFO, "step")]
    assert capsys.readouterr().err == ""
