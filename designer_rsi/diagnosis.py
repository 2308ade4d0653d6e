"""What `doctor` checks. Each check says what it found and, for a fault, how to fix it."""

import asyncio
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from design_tools.errors import DesignError
from design_tools.skia_libraries import supply_missing
from design_tools.storage.workspace import Workspace
from designer_rsi.clients.config_file import ConfigFile
from designer_rsi.clients.known import CLIENTS
from evolution.config import Config, Endpoint, load_config
from server.settings import Settings, usual_homes
from server.token_file import load_token, token_path
from server.workers import Workers
from skill_store.store import SEEDS, SkillStore

LEAST_FREE_BYTES = 200_000_000
REINSTALL = "reinstall designer-rsi with `pip install --force-reinstall`, from where you got it"
VISUAL_CPP = "install the Microsoft Visual C++ Redistributable (x64): https://aka.ms/vs/17/release/vc_redist.x64.exe"


class Result(NamedTuple):
    state: Literal["ok", "skip", "FAIL"]
    found: str
    fix: str = ""


def load_fix(error: Exception) -> str:
    """Skia's Windows wheel needs MSVCP140.dll, which neither Windows nor Python brings."""
    return VISUAL_CPP if "DLL load failed" in str(error) else REINSTALL


def folder_fault(folder: Path) -> str | None:
    """A folder that does not exist yet is judged by the one that it would be made in."""
    try:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        if not nearest.is_dir():
            return f"{nearest} is a file, not a folder"
        tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, StopIteration):
        return f"{folder} cannot be written"
    free = shutil.disk_usage(nearest).free
    return f"{folder} has only {free // 1_000_000} MB free" if free < LEAST_FREE_BYTES else None


def check_home(settings: Settings) -> Iterator[Result]:
    home = settings.home
    if fault := folder_fault(home):
        yield Result("FAIL", fault, "mend that, or set DESIGNER_RSI_HOME to another folder")
        return
    if faults := list(filter(None, map(database_fault, sorted(home.glob("*.db"))))):
        yield from faults
        return
    store = SkillStore(home, SEEDS)
    yield Result("ok", f"{home}, with {len(store.bank().skills)} skills")
    for other in usual_homes() if home in usual_homes() else ():
        if other != home and other.is_dir():
            yield Result("skip", f"{other} is another home, which is not used", "set DESIGNER_RSI_HOME to it")
    for name, problem in store.broken.items():
        yield Result("FAIL", f"the skill {name} is broken: {problem}", f"mend or delete {store.path(name)}")
    if (home / "documents.db").exists():
        yield from asset_faults(home)
    if token_path(home).exists():
        try:
            load_token(home)
        except DesignError as error:
            yield Result("FAIL", "the HTTP token is unusable", str(error))


def database_fault(path: Path) -> Result | None:
    try:
        with closing(sqlite3.connect(path, timeout=5)) as database:
            (verdict,) = database.execute("pragma quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        return Result("FAIL", f"{path}: {error}", "close the program that holds it, and check its permissions")
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    fix = "restore it from a backup, or move it away to start without what it held"
    return None if verdict == "ok" else Result("FAIL", f"{path} is damaged: {verdict}", fix)


def asset_faults(home: Path) -> Iterator[Result]:
    from design_tools.storage.lost_assets import REMEDY, losses_in
    from design_tools.storage.store import Store

    store = Store(home)
    with closing(store.db):
        fix = f"copy {store.assets} back from a backup, or {REMEDY}"
        yield from (Result("FAIL", f"document {doc} has lost {lost}", fix) for doc, lost in losses_in(store))


def check_workspace(settings: Settings) -> Iterator[Result]:
    for folder in settings.workspaces:
        if fault := folder_fault(folder):
            yield Result("FAIL", fault, "mend that, or pass another --workspace to `install` and `serve`")
        else:
            yield Result("ok", f"{folder}{'' if folder.exists() else ' (will be made on first use)'}")


def check_fonts(settings: Settings) -> Iterator[Result]:
    from design_tools.text.installed import cuts_of_files, font_paths, system_cuts, workspace_cuts
    from design_tools.text.packaged import FAMILIES, NOTO, packaged_cuts

    def is_present(family: str) -> bool:
        try:
            return bool(packaged_cuts(family))
        except Exception:  # a package that is absent or damaged fails in many ways
            return False

    packaged = [*FAMILIES, *NOTO]
    if missing := [family for family in packaged if not is_present(family)]:
        yield Result("FAIL", f"packaged fonts are missing: {', '.join(missing)}", REINSTALL)
    else:
        own, system = (
            {cut.family for cut in cuts} for cuts in (workspace_cuts(Workspace(settings.workspaces)), system_cuts())
        )
        yield Result("ok", f"{len(packaged)} packaged families, {len(own)} in the workspace, {len(system)} installed")
    for path in font_paths(folder / "fonts" for folder in settings.workspaces):
        if not cuts_of_files([path]):
            yield Result("FAIL", f"{path} is not a font", "replace it with a TTF, OTF or WOFF2 file, or delete it")


def check_renderer(settings: Settings) -> Iterator[Result]:
    """Draws in a real worker, in a throwaway home."""

    async def draw(scratch: Settings) -> None:
        with Workers() as workers:
            made = await workers.call(scratch, "create_document", {"brief": "Doctor", "width": 200, "height": 100})
            calls = [
                {"tool": "add_text", "args": {"text": "Héllo"}},
                {"tool": "export", "args": {"path": "doctor.png"}},
                {"tool": "export", "args": {"path": "doctor.pdf"}},
            ]
            await workers.call(scratch, "batch", {"doc": made.data["doc"], "calls": calls, "preview": True})

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            supply_missing()
            import skia  # noqa: F401  (a worker that cannot load it may only be able to say that it stopped)

            asyncio.run(draw(Settings(Path(folder, "home"), (Path(folder, "work"),))))
        except (DesignError, ImportError) as error:
            found, needs, fix = str(error).splitlines()[0].partition(": run ")
            yield Result("FAIL", found, f"run {fix}" if needs else load_fix(error))
        else:
            yield Result("ok", "drew text, and exported a PNG and a PDF")


def check_clients(settings: Settings) -> Iterator[Result]:
    results = [result for name in CLIENTS if (result := client_result(name))]
    yield from results or [Result("skip", "none found", f"run `designer-rsi install {'|'.join(CLIENTS)}`")]


def client_result(name: str) -> Result | None:
    client, install = CLIENTS[name], f"run `designer-rsi install {name}`"
    try:
        config = ConfigFile(client)
    except (DesignError, OSError) as error:
        cause = error.__cause__ or error
        return Result("FAIL", f"{client.title} cannot use {client.path()}: {cause}", f"mend the file, then {install}")
    if not (entry := config.entry):
        return None if config.original is None else Result("skip", f"{client.title} is not connected", install)
    if "command" not in entry:
        return Result("ok", f"{client.title} uses a remote server, which was not tried")
    if not Path(command := str(entry["command"])).is_absolute():
        return Result("FAIL", f"{client.title} runs {command}, which may not be on its PATH", install)
    if not shutil.which(command):
        return Result("FAIL", f"{client.title} runs {command}, which is gone", install)
    for folder in config.values_of("--workspace"):
        if fault := folder_fault(Path(folder)):
            return Result("FAIL", f"{client.title}'s workspace: {fault}", f"{install} with another --workspace")
    if entry.get("disabled") or entry.get("enabled") is False:
        return Result("skip", f"{client.title} has the server switched off", "switch it on in its MCP settings")
    return Result("ok", f"{client.title}, in {config.path}")


def check_model(settings: Settings) -> Iterator[Result]:
    """Asks each model for one token. Nothing of the user's is sent."""
    try:
        config = load_config(settings.home)
    except DesignError as error:
        yield Result("FAIL", str(error), "mend or delete that file")
        return
    yield from (agents := list(agent_results(config)))
    try:
        endpoint = Endpoint.from_environment()
    except DesignError:
        if not agents:
            fix = "install Claude Code or Codex and pass --agent, or set ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL"
            yield Result("skip", "no agent or API was found; only the sidecar needs one", fix)
        return
    if config.agent:
        yield Result("skip", f"{endpoint.host} is not used, since evolution.toml names an agent")
        return
    for model in dict.fromkeys((config.solver_model, config.grader_model, config.proposer_model)):
        yield model_result(endpoint, model)


def agent_results(config: Config) -> Iterator[Result]:
    """An agent is only looked for. Running it would use the user's allowance."""
    from evolution.models.commands import PRESETS, command_for

    if config.agent:
        try:
            yield Result("ok", f"the sidecar uses the agent {command_for(config.agent).words[0]}, which was not run")
        except DesignError as error:
            yield Result("FAIL", str(error), "mend `agent` in evolution.toml")
    for name, preset in PRESETS.items():
        if not config.agent and shutil.which(preset.PROGRAM):
            yield Result("ok", f"{name} is installed, so `evolve run --agent {name}` needs no key")


def model_result(endpoint: Endpoint, model: str) -> Result:
    import anthropic

    url = endpoint.url or f"https://{endpoint.host}"
    try:
        with anthropic.Anthropic(api_key=endpoint.key, base_url=url, max_retries=0, timeout=20) as client:
            reply = client.messages.create(
                model=model,
                max_tokens=1,
                system=[{"type": "text", "text": "Answer in one word."}],
                messages=[{"role": "user", "content": "Ready?"}],
            )
    except anthropic.APIStatusError as error:
        fixes = {
            401: "check ANTHROPIC_API_KEY",
            403: "check ANTHROPIC_API_KEY",
            404: "check the model's name in evolution.toml, and that ANTHROPIC_BASE_URL does not end in /v1",
        }
        found = f"{endpoint.host} refused {model}: {error.message[:200]}"
        return Result("FAIL", found, fixes.get(error.status_code, "check the account, or try again later"))
    except anthropic.APIError:
        return Result("FAIL", f"cannot reach {endpoint.host}", "check ANTHROPIC_BASE_URL and the network")
    if getattr(reply, "type", None) != "message":
        return Result("FAIL", f"{endpoint.host} is not a Messages API", "check ANTHROPIC_BASE_URL")
    return Result("ok", f"{model} answers at {endpoint.host}")


CHECKS = {
    "home": check_home,
    "workspace": check_workspace,
    "fonts": check_fonts,
    "renderer": check_renderer,
    "clients": check_clients,
    "model": check_model,
}


def results_of(area: str, settings: Settings) -> Iterator[Result]:
    """One check that cannot finish must not hide the others."""
    try:
        yield from CHECKS[area](settings)
    except ImportError as error:
        yield Result("FAIL", str(error), load_fix(error))
    except (OSError, ValueError, sqlite3.Error) as error:
        yield Result("FAIL", str(error), "mend that, and run `designer-rsi doctor` again")
