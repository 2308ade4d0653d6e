"""The server, driven by clients and validators that others wrote."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

import pytest
from click.testing import CliRunner

from designer_rsi.cli import main
from tests.connect.serving import COMMAND
from tests.evolution.lab import plant, poster_skill

OUTSIDE = Path(__file__).with_name("outside")
SCENARIOS = tomllib.loads(Path(__file__).with_name("conformance.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module", autouse=True)
def node():
    if not shutil.which("node"):
        pytest.skip("Node is not installed; the outside clients need Node 22")
    if int(re.findall(r"\d+", version := run("node", "--version").strip())[0]) < 22:
        pytest.skip(f"Node is {version}; the outside clients need Node 22")
    if not (OUTSIDE / "node_modules").exists():
        pytest.skip("the outside clients are not installed: npm install --prefix tests/connect/outside")


def run(*command, check=True, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", env=environment, timeout=180)
    assert not (check and done.returncode), done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def program(name):
    return shutil.which(name, path=OUTSIDE / "node_modules" / ".bin")


def test_the_inspector_finds_every_schema_portable_in_a_config_that_install_wrote(scratch_home):
    CliRunner().invoke(main, ["install", "claude-code"])
    command = [program("mcp-inspector"), "--cli", "--config", scratch_home / ".claude.json", "--server", "designer-rsi"]
    tools = json.loads(run(*command, "--method", "tools/list", "--strict"))["tools"]
    assert len(tools) >= 240


def test_the_inspector_verifies_the_skills(served, scratch_home):
    target = [f"{served.url}/mcp", "--protocol-era", "modern", "--header", f"Authorization: Bearer {served.token}"]
    reports = run(program("mcp-inspector"), "--cli", *target, "--method", "skills/list", "--verify")
    assert len(reports.splitlines()) == len(list(served.home.glob("skills/*/SKILL.md")))


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_typescript_sdk_receives_a_hot_reload(served, tmp_path, transport):
    if transport == "http":
        home, target = served.home, [f"{served.url}/mcp"]
    else:
        home, target = tmp_path, [*COMMAND, "serve", "--workspace", tmp_path / "work"]
        plant(home, poster_skill())
    skill = home / "skills" / "poster" / "SKILL.md"
    seen = json.loads(
        run("node", OUTSIDE / "hot_reload.js", skill, *target, TOKEN=served.token, DESIGNER_RSI_HOME=home)
    )
    assert seen["added"] == "Added while connected." and seen["heard"] == [
        "notifications/prompts/list_changed",
        "notifications/resources/list_changed",
        "notifications/resources/updated",
    ]


def test_every_conformance_scenario_is_accounted_for():
    listed = re.findall(r"^  - (\S+) \[(.*)\]", run(program("conformance"), "list", "--server"), re.MULTILINE)
    excused = [pattern for patterns in SCENARIOS["does_not_apply"].values() for pattern in patterns]
    for version, applying in SCENARIOS["applies"].items():
        offered = {name for name, versions in listed if version in versions}
        assert {name for name in offered if not any(fnmatch(name, pattern) for pattern in excused)} == set(applying)


def test_the_conformance_scenarios_that_apply_pass(served, tmp_path):
    """Starting the suite costs more than its scenarios do, so each generation's are run at once."""
    runs = [(version, "--suite", "all", "--spec-version", version) for version in ("2026-07-28", "2025-11-25")]
    runs += [("extension", "--scenario", scenario) for scenario in SCENARIOS["applies"]["extension"]]
    command, environment = (
        ["node", OUTSIDE / "token_relay.js", f"{served.url}/mcp"],
        os.environ | {"TOKEN": served.token},
    )
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as relay:
        try:
            suite = [program("conformance"), "server", "--url", relay.stdout.readline().strip()]
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda each: run(*suite, *each[1:], "-o", tmp_path / each[0], check=False), runs))
        finally:
            relay.kill()
    for version, applying in SCENARIOS["applies"].items():
        for scenario in applying:
            (path,) = (tmp_path / version).glob(f"server-{scenario}-2*/checks.json")
            excused = SCENARIOS["fixture_checks"].get(scenario, [])
            checks = [check for check in json.loads(path.read_bytes()) if check["id"] not in excused]
            assert [check for check in checks if check["status"] in ("FAILURE", "WARNING")] == []
            assert any(check["status"] == "SUCCESS" for check in checks), scenario


def test_the_official_validator_accepts_the_bundle(tmp_path):
    run(sys.executable, Path(__file__).parents[2] / "scripts" / "build_mcpb.py", bundle := tmp_path / "a.mcpb")
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(tmp_path / "bundle")
        assert {"design_tools/manifest.jsonl", "server/preview_app.html"} <= set(archive.namelist())
    assert "passes" in run(program("mcpb"), "validate", tmp_path / "bundle" / "manifest.json")
