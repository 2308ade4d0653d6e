"""Builds designer-rsi.mcpb, which Claude Desktop installs with a double click: python scripts/build_mcpb.py [OUT]

The bundle holds the source. Its host fetches Python and the dependencies with uv, so one file serves every platform.
"""

import json
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.12"  # left to choose, uv may take a release so new that a dependency has no wheel for it


def manifest(project: dict) -> dict:
    serve = ["-P", "-m", "designer_rsi", "serve", "--tools", "compact", "--workspace", "${user_config.workspace}"]
    return {
        "manifest_version": "0.4",
        **{key: project[key] for key in ("name", "version", "description", "license")},
        "display_name": "Designer RSI",
        "author": {"name": "The designer-rsi authors"},
        "server": {
            "type": "uv",
            "entry_point": "designer_rsi/__main__.py",
            "mcp_config": {"command": "uv", "args": ["run", "--directory", "${__dirname}", "python", *serve]},
        },
        "tools_generated": True,
        "prompts_generated": True,
        "compatibility": {
            "platforms": ["darwin", "win32", "linux"],
            "runtimes": {"python": project["requires-python"]},
        },
        "user_config": {
            "workspace": {
                "type": "directory",
                "title": "Workspace",
                "description": "The only folder in which photos are read and designs are saved.",
                "required": True,
            }
        },
    }


def build(out: Path) -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = [ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE")]
    files += [path for package in packages for path in sorted((ROOT / package).rglob("[!.]*")) if path.is_file()]
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest(settings["project"]), indent=2))
        bundle.writestr(".python-version", f"{PYTHON}\n")
        for path in files:
            if "__pycache__" not in path.parts:
                bundle.write(path, path.relative_to(ROOT))


if __name__ == "__main__":
    build(out := Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "designer-rsi.mcpb")
    print(out)
