import json
from collections.abc import Iterator
from contextlib import contextmanager

import click
from pydantic import TypeAdapter, ValidationError

from design_tools.clients.book import client_book
from design_tools.clients.rules import Check, Rule
from server.client_memory.roster import Roster
from server.settings import default_home


@contextmanager
def roster(create: bool = True) -> Iterator[Roster]:
    with client_book(default_home(), create) as book:
        yield Roster(default_home(), book)


def parsed_check(ctx: click.Context, parameter: click.Parameter, text: str | None) -> Check | None:
    try:
        return None if text is None else TypeAdapter(Check).validate_json(text)
    except ValidationError as error:
        problems = (" ".join([*map(str, one["loc"]), one["msg"]]) for one in error.errors())
        raise click.BadParameter("; ".join(problems)) from None


check_option = click.option(
    "--check", metavar="JSON", callback=parsed_check, help='Its checkable form, such as {"no_gradients": true}.'
)


def show(rule: Rule) -> None:
    click.echo(f"  {rule.id}  {rule.text}")
    lines = [rule.origin, rule.check and f"checked as {json.dumps(rule.check, ensure_ascii=False)}"]
    lines += [rule.waits and f"WAITS, as {rule.waits}. If it is yours: designer-rsi clients confirm {rule.id}"]
    for line in filter(None, (*lines, rule.replaces and f"it would replace {rule.replaces}")):
        click.echo(f"           {line}")


@click.group()
def clients() -> None:
    """Read and control what is remembered of each client."""


@clients.command("list")
@click.argument("client", required=False)
def list_rules(client: str | None) -> None:
    """List the clients and their rules, with where each came from and which wait for your yes."""
    with roster(create=False) as known:
        if not client:
            click.echo("All your work")
            for rule in known.book.rules_of(None):
                show(rule)
        for one in [known.existing(client)] if client else known.clients:
            about = [one.aliases and f"also {', '.join(one.aliases)}", one.kit and f"kit {one.kit}"]
            click.echo(" · ".join(str(part) for part in (one.name, *about) if part))
            for rule in known.book.rules_of(one.name):
                show(rule)


@clients.command()
@click.argument("rule")
@click.option("--client", help="Default: all your work.")
@check_option
def add(rule: str, client: str | None, check: Check | None) -> None:
    """Write a rule."""
    with roster() as known:
        show(known.write(rule, client, "command line", check))


@clients.command()
@click.argument("key", metavar="ID")
@click.argument("rule", required=False)
@check_option
def edit(key: str, rule: str | None, check: Check | None) -> None:
    """Reword a rule, or set its check. New words drop the old check."""
    if rule is None and check is None:
        raise click.UsageError("give the new wording, or --check")
    with roster() as known:
        show(known.reword(key, known.book.rule(key).text if rule is None else rule, "command line", check))


@clients.command()
@click.argument("key", metavar="ID")
def confirm(key: str) -> None:
    """Put a waiting rule in force."""
    with roster() as known:
        show(known.book.confirm(key, "on the command line"))


@clients.command()
@click.argument("key", metavar="ID")
def forget(key: str) -> None:
    """Forget a rule, or turn down a waiting one."""
    with roster() as known:
        rule = known.book.rule(key)
        known.book.forget(key)
    click.echo(f"Forgot: {rule.text}")


@clients.command("set")
@click.argument("name")
@click.option("--alias", "aliases", multiple=True, help="Repeatable; replaces the aliases. A client's name joins it.")
@click.option("--kit", help="A saved brand kit. Default: the one with the client's name.")
@click.option("--rename", metavar="NAME")
def set_client(name: str, aliases: tuple[str, ...], kit: str | None, rename: str | None) -> None:
    """Add a client, or change its names or kit."""
    with roster() as known:
        known.put(name, client := known.described(name, list(filter(None, aliases)) if aliases else None, kit, rename))
    click.echo(" · ".join(client.names))


@clients.command()
@click.argument("name")
@click.confirmation_option(prompt="Forget this client and all of its rules?")
def remove(name: str) -> None:
    """Forget a client with all its rules. Its documents and brand kit stay."""
    with roster() as known:
        click.echo(f"Forgot {name} and {known.remove(name)} rules")
