import json
import os
import sys
import tomllib

import platformdirs
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from designer_rsi.cli import main
from designer_rsi.clients import jsonc
from server.settings import default_home

pytestmark = pytest.mark.usefixtures("scratch_home")
NAME, CURSOR, CODEX = "designer-rsi", ".cursor/mcp.json", ".codex/config.toml"
APPS = {"darwin": "Library/Application Support", "win32": "AppData/Roaming", "linux": ".config"}
DOCUMENTED = {
    "claude-desktop": ("{apps}/Claude/claude_desktop_config.json", "mcpServers", "compact"),
    "claude-code": (".claude.json", "mcpServers", "full"),
    "cursor": (CURSOR, "mcpServers", "compact"),
    "vscode": ("{apps}/Code/User/mcp.json", "servers", "compact"),
    "codex": (CODEX, "mcp_servers", "compact"),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers", "compact"),
}
COMMENTED_JSON = """\
// My servers
{
\t"mcpServers": {
\t\t/* the "wiki", { not ours } */
\t\t"wiki": {"url": "http://wiki.test//mcp", "note": "Zoë \\" /* text */ ,}",}, // keep
\t\t// "old": {},
\t},
\t"theme": "dark"
}
"""
COMMENTED_TOML = """\
# My settings
model = "o9"  # fast

[mcp_servers.wiki]
command = 'C:\\wiki.exe' # Zoë

# Trusted folders
[projects."/a b"]
trust_level = "trusted"
"""


def install(*arguments, code=0):
    result = CliRunner().invoke(main, ["install", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(path):
    return (tomllib.loads if path.suffix == ".toml" else jsonc.parse)(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("platform", APPS)
@pytest.mark.parametrize("client", DOCUMENTED)
def test_each_client_gets_its_own_file_and_format(scratch_home, monkeypatch, client, platform):
    place, table, profile = DOCUMENTED[client]
    printed = install(client, "--print").stdout
    assert not list(scratch_home.iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        install(client)
        assert "already" in install(client).output
    (path,) = [path for path in scratch_home.rglob("*") if path.is_file()]
    assert path == scratch_home / place.format(apps=APPS[platform])
    load = tomllib.loads if client == "codex" else json.loads
    entry = load(path.read_text(encoding="utf-8"))[table][NAME]
    assert load(printed) == {table: {NAME: entry}} and "env" not in entry
    assert entry["command"] == sys.executable and entry["args"][-3:] == ["serve", "--tools", profile]


@pytest.mark.parametrize(
    ("client", "platform", "folder", "name"),
    [
        ("claude-desktop", "win32", "AppData/Local/Packages/Claude_x", "LocalCache/Roaming/Claude/claude_*.json"),
        ("windsurf", "linux", ".config/devin", "mcp_config.json"),
    ],
)
def test_a_client_that_moved_its_file_is_followed(scratch_home, monkeypatch, client, platform, folder, name):
    (scratch_home / folder).mkdir(parents=True)
    install(client, "--print")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        install(client)
    assert list((scratch_home / folder).glob(name))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("client", "place", "text"),
    [("cursor", CURSOR, COMMENTED_JSON), ("codex", CODEX, COMMENTED_TOML)],
    ids=["jsonc", "toml"],
)
def test_every_other_entry_and_comment_is_kept(scratch_home, monkeypatch, client, place, text, newline):
    path = written(scratch_home / place, before := text.replace("\n", newline))
    monkeypatch.setenv("DESIGNER_RSI_HOME", str(scratch_home / "state"))
    install(client, "--workspace", scratch_home / "Zoë's 設計")
    after = path.read_bytes().decode().splitlines(keepends=True)
    assert [line for line in before.splitlines(keepends=True) if line not in after] == []
    entry = read(path)[DOCUMENTED[client][1]][NAME]
    assert entry["args"][-2:] == ["--workspace", str(scratch_home / "Zoë's 設計")]
    assert entry["env"] == {"DESIGNER_RSI_HOME": str(scratch_home / "state")}
    assert [backup.read_bytes() for backup in path.parent.glob("*.bak")] == [before.encode()]
    install(client, "--remove")
    assert path.read_bytes().decode().split() == before.split()
    assert "is not in" in install(client, "--remove").output and len(list(path.parent.glob("*.bak"))) == 2


@pytest.mark.parametrize(
    ("client", "place", "text"),
    [
        ("cursor", CURSOR, '{"mcpServers": {"designer-rsi": {"command": "old", // mine\n "env": {"A": "1"}, ARGS}}}'),
        ("codex", CODEX, '[mcp_servers.designer-rsi]\ncommand = "old" # mine\nenv = {A = "1"}\nARGS\n'),
        ("codex", CODEX, '[mcp_servers]\ndesigner-rsi = {command = "old", env = {A = "1"}, ARGS} # mine\n'),
    ],
)
def test_a_second_run_keeps_what_the_user_chose(scratch_home, monkeypatch, client, place, text):
    chosen = ["--tools", "full", "--workspace", str(scratch_home)]
    key = '"args":' if client == "cursor" else "args ="
    path = written(scratch_home / place, text.replace("ARGS", f"{key} {json.dumps(chosen)}"))
    monkeypatch.setenv("DESIGNER_RSI_HOME", str(scratch_home))
    install(client)
    entry = read(path)[DOCUMENTED[client][1]][NAME]
    assert (entry["command"], entry["args"][-4:]) == (sys.executable, chosen)
    assert entry["env"] == {"A": "1", "DESIGNER_RSI_HOME": str(scratch_home)} and b"mine" in path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "",
        'mcp_servers = {wiki = {command = "w"}} # mine\n',
        'mcp_servers.wiki.command = "w" # mine\nmodel = "o9"\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = 1 # mine\n[mcp_servers.b]\ncommand = "b"',
        '[mcp_servers.designer-rsi]\nurl = "http://team.test/mcp"\n\n# mine\n[tui]\nx = 1\n',
        '[mcp_servers.designer-rsi]\ncommand = "old"\n[mcp_servers.designer-rsi.env]\nA = "1"\n# mine\n[tui]\nx = 1\n',
    ],
)
def test_toml_in_any_layout(scratch_home, text):
    path = written(scratch_home / CODEX, text)
    others = {"mcp_servers": {}} | read(path)
    others["mcp_servers"].pop(NAME, None)
    install("codex")
    entry = read(path)["mcp_servers"][NAME]
    assert entry["command"] == sys.executable and "url" not in entry
    install("codex", "--remove")
    assert {"mcp_servers": {}} | read(path) == others and (b"# mine" in path.read_bytes()) == bool(text)


@pytest.mark.parametrize(
    ("client", "text"),
    [
        *(("cursor", text) for text in ('{"a": 1', "[]", '{"mcpServers": []}', "{,}", '{"a": 1} /*', "{'a': 1}")),
        ("cursor", "{}".encode("utf-16")),
        ("codex", "[mcp_servers"),
        ("codex", "mcp_servers = 1"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone(scratch_home, client, text):
    path = written(scratch_home / DOCUMENTED[client][0], text)
    before = path.read_bytes()
    for options in ((), ("--remove",)):
        assert f"{path} was left as it is" in install(client, *options, code=1).output
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
def test_a_linked_file_stays_linked_and_no_copy_is_more_readable(scratch_home):
    real = written(scratch_home / "dotfiles" / "claude.json", "\ufeff{}")
    real.chmod(0o640)
    (link := scratch_home / ".claude.json").symlink_to(real)
    install("claude-code")
    assert link.is_symlink() and NAME in read(real)["mcpServers"] and real.stat().st_mode & 0o777 == 0o640
    assert [backup.stat().st_mode & 0o777 for backup in scratch_home.glob("*.bak")] == [0o600]


awkward = st.text('a"\\/*,{}[]\n', max_size=5)


@given(st.dictionaries(awkward, awkward, max_size=4), awkward, st.booleans(), st.randoms())
def test_jsonc_edits_change_one_key_and_keep_the_comments(data, key, trailing, chance):
    tokens = [token for pair in data.items() for token in (json.dumps(pair[0]), ":", json.dumps(pair[1]), ",")]
    tokens = ["{", *(tokens if trailing else tokens[:-1]), "}"]
    gaps = ("", " ", "\n", ' /* MINE ,"} */', ' // MINE ,"}\n')
    text = "".join(
        token + chance.choice(gaps[:3] if ":" in tokens[n : n + 2] else gaps) for n, token in enumerate(tokens)
    )
    added = jsonc.put(text, [key], {"new": [1]})
    assert jsonc.parse(added) == data | {key: {"new": [1]}}
    removed = jsonc.drop(added, [key])
    assert jsonc.parse(removed) == {name: value for name, value in data.items() if name != key}
    assert removed.count("MINE") == text.count("MINE")


def test_install_makes_the_inbox_and_says_what_could_stop_the_server(scratch_home, monkeypatch):
    install("cursor", "--print")
    monkeypatch.setattr(sys, "prefix", str(scratch_home / "Documents" / "clone" / ".venv"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        output = install("claude-desktop", "--workspace", scratch_home / "work").output
        assert "Quit Claude Desktop first" in output and "environment is in ~/Documents" in output
        patch.setattr(sys, "prefix", str(scratch_home / "Documents old" / ".venv"))
        assert "Warning" not in install("claude-desktop").output
    assert (scratch_home / "work" / "inbox").is_dir()
    assert "cannot make" in install("cursor", "--workspace", written(scratch_home / "file", "") / "under").stderr
    assert NAME in read(scratch_home / CURSOR)["mcpServers"]


def test_on_windows_a_new_home_is_outside_app_data_and_an_old_one_is_kept(scratch_home, monkeypatch):
    local = scratch_home / "AppData" / "Local"
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, appauthor: local / name)
    monkeypatch.setattr(sys, "platform", "win32")
    assert default_home() == scratch_home / ".designer-rsi"
    redirected = local / "Packages" / "Claude_x" / "LocalCache" / "Local" / NAME
    for home in (local / NAME, redirected, scratch_home / ".designer-rsi"):
        home.mkdir(parents=True)
        assert default_home() == home
