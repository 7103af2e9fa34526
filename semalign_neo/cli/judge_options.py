"""The options that name a judge, for `align`, `classify` and `evaluate`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from semalign_neo.alignment.judging import BAND, Judge
from semalign_neo.cli.common import combined

_options = combined(
    click.option(
        "--judge",
        metavar="URL",
        help="Send the doubtful pairs to this OpenAI-compatible chat server (key: SEMALIGN_JUDGE_KEY).",
    ),
    click.option("--judge-model", metavar="NAME", help="The model on that server."),
    click.option(
        "--judge-limit", type=int, metavar="N", help="Ask at most N new questions; 0 only counts them."
    ),
    click.option(
        "--judge-band",
        type=(float, float),
        default=BAND,
        metavar="LOW HIGH",
        show_default=True,
        help="The confidences that are in doubt.",
    ),
    click.option("--judge-parallel", type=int, metavar="N", help="Questions at a time.  [default: 4]"),
    click.option("--judge-timeout", type=float, default=Judge.timeout, metavar="SECONDS", show_default=True),
)


def judge_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `judge`, `judge_model` and `judge_limit`, as the API takes them."""

    @wraps(command)
    def with_judge(*, judge: str | None, **options: Any) -> None:
        how = {name: options.pop(f"judge_{name}") for name in ("band", "parallel", "timeout")}
        command(judge=None if judge is None else Judge(judge, **how), **options)

    return _options(with_judge)
