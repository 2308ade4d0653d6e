import json
import shutil
from datetime import datetime
from pathlib import Path

import click

from design_tools.errors import DesignError, unknown
from evolution import control
from evolution.records import Records
from evolution.records.proposal import UNDECIDED
from server.journal import Journal
from server.settings import default_home
from skill_store.bank import ALWAYS_CHARACTERS
from skill_store.errors import SkillError
from skill_store.skill import difference
from skill_store.store import SkillStore, Version, read_skill


@click.group()
@click.pass_context
def skills(ctx: click.Context) -> None:
    """Read and control the skill store."""
    ctx.obj = store = SkillStore(default_home())
    control.take_in(Journal(default_home()), store, Records(default_home()))

    @ctx.call_on_close
    def name_kept_files() -> None:
        for path in store.take_kept():
            click.echo(f"The file that it replaced is kept as {path}")


def versions_of(store: SkillStore, name: str) -> dict[int, Version]:
    if not (history := store.history(name)):
        raise unknown("skill", name, store.heads())
    return {version.number: version for version in history}


def text_of(store: SkillStore, name: str, number: int | None) -> str | None:
    versions = versions_of(store, name)
    if number and number not in versions:
        raise DesignError(f"{name} has no version {number}; its last is {max(versions)}")
    return versions[number or max(versions)].text


@skills.command("list")
@click.pass_obj
def list_skills(store: SkillStore) -> None:
    """List the skills in service, and the proposals that wait."""
    bank, heads, pins = store.bank(), store.heads(), store.pins()
    for name, skill in bank.skills.items():
        state = f"v{heads[name].number} {heads[name].author}{', pinned' * (name in pins)}"
        click.echo(f"{name:32} {state:20} {skill.description[:70]}")
    for name, problem in store.broken.items():
        click.echo(f"{name}: the file is broken ({problem})")
    for skill in bank.always.listed:
        click.echo(
            f"{skill.name} is only named with each brief: such skills have {ALWAYS_CHARACTERS:,} characters in all"
        )
    for proposal in Records(default_home()).proposals(*UNDECIDED):
        click.echo(f"proposal {proposal.id} for {', '.join(proposal.changes)} is {proposal.status}: {proposal.cause}")


@skills.command()
@click.argument("name")
@click.argument("version", type=int, required=False)
@click.pass_obj
def show(store: SkillStore, name: str, version: int | None) -> None:
    """Print a skill, or an earlier version of it."""
    click.echo(text_of(store, name, version) or f"{name} is retired; see its history\n", nl=False)


@skills.command()
@click.argument("name")
@click.pass_obj
def history(store: SkillStore, name: str) -> None:
    """Show each version and each proposal, with its cause and evidence."""
    proposals = [p for p in Records(default_home()).proposals(skill=name) if p.status != "shipped"]
    versions = store.history(name) if proposals else versions_of(store, name).values()
    events = [(v.created, f"version {v.number} by {v.author}", v.cause, json.loads(v.evidence)) for v in versions]
    events += [(p.created, f"proposal {p.id}, {p.status}", p.cause, p.evidence()) for p in proposals]
    for when, what, cause, evidence in sorted(events, key=lambda event: event[0]):
        click.echo(f"{datetime.fromtimestamp(when):%Y-%m-%d %H:%M}  {what}: {cause}")
        if evidence:
            click.echo(" " * 18 + "; ".join(f"{key} {value}" for key, value in evidence.items()))


@skills.command()
@click.argument("name", required=False)
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@click.option("--proposal", type=int, help="Show this proposal's change instead, also if it was refused.")
@click.pass_obj
def diff(store: SkillStore, name: str | None, old: int | None, new: int | None, proposal: int | None) -> None:
    """Show what changed between two versions; the last two by default."""
    if proposal is not None:
        click.echo(Records(default_home()).proposal(proposal).diff())
    elif name:
        old = [0, *versions_of(store, name)][-2] if old is None else old
        click.echo(difference(name, text_of(store, name, old) if old else None, text_of(store, name, new)))
    else:
        raise click.UsageError("give a skill's NAME, or --proposal")


@skills.command()
@click.argument("name")
@click.argument("version", type=int, required=False)
@click.pass_obj
def rollback(store: SkillStore, name: str, version: int | None) -> None:
    """Put an earlier version back; the one before the current by default."""
    number = control.rollback(store, Records(default_home()), name, version)
    click.echo(f"{name} is back to version {number}" if number else f"{name} is withdrawn")


@skills.command()
@click.argument("name")
@click.option("--off", is_flag=True, help="Remove the pin.")
@click.pass_obj
def pin(store: SkillStore, name: str, off: bool) -> None:
    """Keep the sidecar and upgrades off a skill."""
    versions_of(store, name)
    store.pin(name, not off)
    click.echo(f"{name} is {'un' * off}pinned")


@skills.command()
@click.argument("proposal")
@click.option("--reject", is_flag=True, help="Refuse it instead.")
@click.pass_obj
def approve(store: SkillStore, proposal: str, reject: bool) -> None:
    """Ship a held or suggested change, named by its skill or its number."""
    decided = control.approve(store, Records(default_home()), proposal, not reject)
    click.echo(f"{decided.diff()}\nproposal {decided.id} is {decided.status}")


@skills.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.pass_obj
def export(store: SkillStore, folder: Path, names: tuple[str, ...]) -> None:
    """Write skills, all by default, as Agent Skills folders."""
    bank = store.bank().skills
    for name in names or bank:
        if name not in bank:
            raise unknown("skill", name, bank)
        if (target := folder / name / "SKILL.md").exists() and target.read_bytes() != bank[name].text.encode():
            raise DesignError(f"{target} exists and differs; nothing was written")
    for name in names or bank:
        copy_companions(store.path(name).parent, folder / name)
        (folder / name / "SKILL.md").write_bytes(bank[name].text.encode())
    click.echo(f"{len(names or bank)} skills are in {folder.absolute()}")


@skills.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_obj
def import_skills(store: SkillStore, folder: Path) -> None:
    """Take in one Agent Skills folder, or a folder of them. A skill of the same name gets a new version."""
    found, bank, folder = {}, store.bank().skills, folder.resolve()
    for path in [*folder.glob("SKILL.md")] or sorted(folder.glob("*/SKILL.md")):
        try:
            found[path.parent] = read_skill(path)
        except SkillError as error:
            raise DesignError(f"{path}: {error}; nothing was imported") from None
    if not found:
        raise DesignError(f"there is no SKILL.md in {folder} or its folders")
    new = {s.name: s for s in found.values() if s.name not in bank or bank[s.name].text != s.text}
    store.commit(new, "person", "imported")
    for source, skill in found.items():
        copy_companions(source, store.path(skill.name).parent)
    click.echo(f"{len(new)} imported, {len(found) - len(new)} unchanged")


def copy_companions(source: Path, target: Path) -> None:
    """A skill's other files. Links are left out, since they could lead anywhere."""

    def skipped(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name == "SKILL.md" or name[0] == "." or Path(folder, name).is_symlink()]

    if source.resolve() != target.resolve():
        shutil.copytree(source, target, ignore=skipped, dirs_exist_ok=True, copy_function=shutil.copyfile)
