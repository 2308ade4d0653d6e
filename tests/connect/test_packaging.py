"""What the source needs, read from the source."""

import ast
import re
import sys
import tomllib
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
NOT_IMPORTED = r"fontpkg-.*|manimgx-fonts.*|python-lucide|cryptography"
DISTRIBUTIONS = {
    "PIL": "pillow", "cv2": "opencv-python-headless", "pptx": "python-pptx", "skia": "skia-python", "yaml": "pyyaml",
    "zxingcpp": "zxing-cpp", "markdown_it": "markdown-it-py", "docx": "python-docx",
}  # fmt: skip
POSIX_ONLY = {
    "fcntl", "resource", "pwd", "grp", "termios", "pty", "os.fork", "os.killpg", "os.setsid", "os.getuid", "os.uname",
    "os.nice", "os.mkfifo", "os.statvfs", "os.sysconf", "os.sched_getaffinity", "os.pread", "os.O_NOFOLLOW",
    "signal.SIGKILL", "signal.SIGHUP", "signal.SIGALRM", "signal.alarm", "signal.setitimer", "loop.add_signal_handler",
}  # fmt: skip


@cache
def nodes():
    files = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    kinds = ast.Import, ast.ImportFrom, ast.Attribute, ast.Call
    return [
        (path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kinds)
    ]


def imported():
    plain = {alias.name for _, node in nodes() if isinstance(node, ast.Import) for alias in node.names}
    named = {node.module for _, node in nodes() if isinstance(node, ast.ImportFrom)}
    calls = [node for _, node in nodes() if isinstance(node, ast.Call)]
    late = [call.args[0] for call in calls if getattr(call.func, "attr", "") == "import_module"]
    return {name.partition(".")[0] for name in plain | named | {n.value for n in late if isinstance(n, ast.Constant)}}


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_dependencies_are_exactly_what_the_source_imports():
    extras = SETTINGS["project"]["optional-dependencies"]
    optional = [each for extra in extras.keys() - {"test", "lint"} for each in extras[extra]]
    listed = set(map(canonical, [*SETTINGS["project"]["dependencies"], *optional]))
    used = {canonical(DISTRIBUTIONS.get(name, name)) for name in imported() - sys.stdlib_module_names - set(PACKAGES)}
    assert used - listed == set() and {name for name in listed - used if not re.fullmatch(NOT_IMPORTED, name)} == set()


def test_nothing_needs_posix():
    uses = {
        f"{node.value.id}.{node.attr}"
        for _, node in nodes()
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    }
    assert not (imported() | uses) & POSIX_ONLY


def test_text_files_name_their_encoding():
    """Without one, Windows would use its code page."""

    def is_text(call):
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        modes = [each.value for each in call.args if isinstance(each, ast.Constant)]
        is_plain_open = name == "open" and (isinstance(call.func, ast.Name) or not call.args or modes)
        return name in ("read_text", "write_text") or (is_plain_open and not any("b" in str(mode) for mode in modes))

    calls = [(path, node) for path, node in nodes() if isinstance(node, ast.Call) and is_text(node)]
    assert calls and [f"{path}:{call.lineno}" for path, call in calls if "utf-8" not in ast.unparse(call)] == []
