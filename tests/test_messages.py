"""How much is told, to a command's user and to a program."""

import itertools
import logging
import signal
import time

import click
import pytest

import semalign_neo as sa
from semalign_neo.cli import cli
from semalign_neo.cli.group import Command
from semalign_neo.runtime.progress import LOGGER, detail, messages_on_stderr, progress, say, warn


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


def test_only_the_latest_bar_is_drawn_and_a_message_starts_its_own_line(capsys, monkeypatch):
    clock = itertools.count(step=20)
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    with messages_on_stderr(), progress("Outer", 9, "things") as outer:
        with progress("Inner", 9, "things") as inner:
            outer(1)
            inner(1)
            say("A message.")
        told = capsys.readouterr().err
        assert "Inner" in told and "Outer" not in told and "\nA message.\n" in told
        outer(1)
        assert "2.00/9.00" in capsys.readouterr().err


def test_a_ctrl_c_inside_a_finalizer_still_stops_the_command(run_cli, monkeypatch):
    class Finalized:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def connect(*_, **__):
        Finalized()
        for _ in range(200):
            time.sleep(0.05)
        raise sa.InputError("It went on.")

    monkeypatch.setattr(sa, "connect", connect)
    assert "Nothing is half done" in run_cli("status").stderr
