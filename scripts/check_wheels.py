"""Checks that a plain install compiles nothing, on each platform: python scripts/check_wheels.py [PYTHON]...

Needs uv and the package index. Exits with 1 if a platform would have to compile something.
"""

import os
import subprocess
import sys
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PLATFORMS = (
    "x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "x86_64-apple-darwin", "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",  # also for Windows on Arm, where uharfbuzz has no native wheel
)  # fmt: skip


def releases(platform: str, python: str, *options: str) -> set[str]:
    command = ["uv", "pip", "compile", "-q", "--no-header", "--no-annotate", *options, str(PYPROJECT)]
    done = subprocess.run(
        [*command, "--python-platform", platform, "--python-version", python],
        capture_output=True,
        encoding="utf-8",
        env={"MACOSX_DEPLOYMENT_TARGET": "14.0"} | dict(os.environ),
        check=True,
    )
    return set(done.stdout.split())


def problem(platform: str, python: str) -> str | None:
    """pip takes the newest release even if it has no wheel, where --only-binary steps back to an older one."""
    try:
        compiled = releases(platform, python) - releases(platform, python, "--only-binary", ":all:")
    except subprocess.CalledProcessError as error:
        return " ".join(error.stderr.split())[:400]
    return f"no wheel for {', '.join(sorted(compiled))}" if compiled else None


if __name__ == "__main__":
    failed = False
    for python in sys.argv[1:] or ["3.11", "3.12", "3.13", "3.14", "3.15"]:
        for platform in PLATFORMS:
            found = problem(platform, python)
            print(f"Python {python} on {platform}: {found or 'all wheels'}", flush=True)
            failed |= bool(found)
    sys.exit(failed)
