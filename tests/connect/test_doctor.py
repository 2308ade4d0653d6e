import json
import os
import platform
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from design_tools import skia_libraries
from design_tools.errors import DesignError
from designer_rsi.cli import main
from designer_rsi.demo.stand_in.api import StandIn, serving
from designer_rsi.diagnosis import model_result, results_of
from evolution.config import Endpoint
from server.settings import Settings
from tests.connect.serving import COMMAND
from tests.connect.test_install import written

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Skia for Linux links libGL")


def faults(area, settings):
    return [f"{found} -> {fix}" for state, found, fix in results_of(area, settings) if state == "FAIL"]


def test_a_sound_setup_passes_even_without_gl_libraries(scratch_home):
    for name in skia_libraries.LIBRARIES:  # the loader finds these first, and cannot load them
        if name != "libexpat.so.1":  # which Python itself may link
            written(scratch_home / "libraries" / name, "")
    environment = os.environ | {"LD_LIBRARY_PATH": str(scratch_home / "libraries"), "PATH": ""}
    if sys.platform == "linux":
        assert subprocess.run([sys.executable, "-c", "import skia"], env=environment, capture_output=True).returncode
    CliRunner().invoke(main, ["install", "cursor"])
    done = subprocess.run([*COMMAND, "doctor"], env=environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert [line.split()[:2] for line in done.stdout.splitlines() if line[0] != " "] == [
        *(["ok", area] for area in ("home", "workspace", "fonts", "renderer", "clients")),
        ["skip", "model"],
    ]
    dot = written(scratch_home / "dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    subprocess.run([*COMMAND, "convert", dot, dot.with_suffix(".png")], env=environment, check=True)
    assert dot.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


@linux_only
def test_where_no_stand_in_can_be_built_the_error_names_the_command(monkeypatch):
    monkeypatch.setattr(skia_libraries, "LIBRARIES", {"libabsent.so.1": b"gl"})
    monkeypatch.setattr(platform, "machine", lambda: "riscv64")
    monkeypatch.delitem(sys.modules, "skia", raising=False)
    with pytest.raises(DesignError, match=r"needs libabsent\.so\.1: run `apt-get install libegl1 libgl1"):
        skia_libraries.supply_missing()


def test_each_fault_comes_with_its_fix(scratch_home):
    home, work, file = scratch_home / "home", scratch_home / "work", written(scratch_home / "file", "")
    settings = Settings(home, (work, file / "under"))
    assert "DESIGNER_RSI_HOME" in faults("home", Settings(file, ()))[0]
    assert "is a file" in faults("workspace", settings)[0] and not work.exists()
    written(home / "skills" / "menu" / "SKILL.md", "---\nname: [broken")
    assert "menu is broken" in faults("home", settings)[0]
    written(home / "journal.db", "not a database" * 20)
    assert "journal.db is damaged" in faults("home", settings)[0]
    written(work / "fonts" / "Brand.ttf", "not a font")
    assert "Brand.ttf is not a font" in faults("fonts", settings)[0]
    written(home / "evolution.toml", "parallel = 0")
    assert "evolution.toml" in faults("model", settings)[0]

    gone = {"mcpServers": {"designer-rsi": {"command": str(scratch_home / "python")}}}
    written(scratch_home / ".cursor" / "mcp.json", json.dumps(gone))
    written(scratch_home / ".codex" / "config.toml", "[broken")
    cursor, codex = faults("clients", settings)
    assert "gone -> run `designer-rsi install cursor`" in cursor and "mend the file" in codex


def test_the_model_endpoint_is_tried_only_when_one_is_set(scratch_home, monkeypatch):
    settings = Settings(scratch_home, ())
    monkeypatch.setenv("PATH", "")  # where an agent may be installed
    assert [result.state for result in results_of("model", settings)] == ["skip"]
    with serving(StandIn()) as endpoint:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", endpoint.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", endpoint.key)
        assert {result.state for result in results_of("model", settings)} == {"ok"}
        assert model_result(Endpoint(endpoint.url, "wrong"), "any").fix == "check ANTHROPIC_API_KEY"
    with socket.socket() as unheard:  # ours, and not listening
        unheard.bind(("127.0.0.1", 0))
        silent = Endpoint(f"http://127.0.0.1:{unheard.getsockname()[1]}", "none")
        assert model_result(silent, "any").found == "cannot reach 127.0.0.1"


def test_a_dll_that_windows_lacks_names_the_redistributable(scratch_home, monkeypatch):
    failure = "DLL load failed while importing skia: The specified module could not be found."
    monkeypatch.syspath_prepend(written(scratch_home / "skia.py", f"raise ImportError({failure!r})").parent)
    monkeypatch.delitem(sys.modules, "skia", raising=False)
    assert "Visual C++ Redistributable" in faults("renderer", Settings(scratch_home, ()))[0]
