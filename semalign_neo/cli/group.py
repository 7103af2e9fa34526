"""The group to which each module adds its commands, and the options that all of them take."""

import os
from typing import Any

import click

from semalign_neo.errors import SemAlignError
from semalign_neo.runtime.progress import LOGGER, say


def _take(context: click.Context, option: click.Parameter, value: Any) -> None:
    if not value:
        return
    if option.name == "memory":
        os.environ["SEMALIGN_MEMORY"] = value  # the embedded server's process reads it too
    elif option.name in ("verbose", "quiet"):
        LOGGER.setLevel("DEBUG" if option.name == "verbose" else "WARNING")
    else:
        context.meta[str(option.name)] = value


def _shared_option(flag: str, help: str, metavar: str | None = None) -> click.Option:
    """It may stand before or after the command's name, and is not passed to its function."""
    return click.Option(
        [flag], help=help, metavar=metavar, is_flag=metavar is None, expose_value=False, callback=_take
    )


_SHARED_OPTIONS = [
    _shared_option("--db", "The database (or SEMALIGN_DB).", "FOLDER|URI"),
    _shared_option("--json", "One JSON document on stdout."),
    _shared_option("--memory", "Memory limit, such as 6G (or SEMALIGN_MEMORY).", "SIZE"),
    _shared_option("--verbose", "Also tell the details of each step."),
    _shared_option("--quiet", "No messages or progress; only warnings and errors."),
]


class Command(click.Command):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += _SHARED_OPTIONS

    def invoke(self, ctx: click.Context) -> Any:
        """The library's errors name a parameter in backticks; here it is the command's option."""
        try:
            return super().invoke(ctx)
        except SemAlignError as error:
            for option in self.params:
                if isinstance(option, click.Option):
                    error.args = (str(error).replace(f"`{option.name}`", option.opts[0]),)
            raise
        except KeyboardInterrupt:
            say("\nNothing is half done. Run the command again to carry on.")
            raise click.Abort from None


class _Group(Command, click.Group):
    command_class, group_class = Command, type

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="semalign-neo")
def cli() -> None:
    """Find the senses that mean the same across dictionaries, and keep the links in Neo4j."""
