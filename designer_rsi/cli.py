"""The `designer-rsi` command. Each module in `commands` is the command of its name."""

import io
import pkgutil
import sqlite3
import sys
from typing import Any

import click

from design_tools.errors import DesignError
from designer_rsi import commands
from skill_store.errors import SkillError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return pkgutil.resolve_name(f"{commands.__name__}.{name}:{name}") if name in self.list_commands(ctx) else None

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        try:
            return super().invoke(ctx)
        except Exception as raised:
            error: BaseException = raised
            while isinstance(error, ExceptionGroup):  # as task groups wrap it
                error = error.exceptions[0]
            if isinstance(error, sqlite3.DatabaseError):
                from server.recovery import explain_damage

                if said := explain_damage(error):
                    raise click.ClickException(said) from error
            if isinstance(error, DesignError | SkillError | OSError | sqlite3.OperationalError):
                raise click.ClickException(str(error)) from error
            raise


@click.group(cls=Commands)
@click.version_option(package_name="designer-rsi")
def main() -> None:
    """A headless design studio behind MCP that gets better with use."""
