import asyncio
import json
import sys
import tempfile
from pathlib import Path

import click

STARTING_SKILL = Path(__file__).parent.parent / "demo" / "gig-poster" / "SKILL.md"


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the pictures go. Default: a new temporary folder.",
)
@click.option(
    "--skill",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=STARTING_SKILL,
    help="Start from this SKILL.md instead.",
)
def demo(out: Path | None, skill: Path) -> None:
    """Run the whole loop offline, in a throwaway home."""
    from designer_rsi.demo.stand_in.api import StandIn, serving
    from designer_rsi.demo.story import heading, tell
    from skill_store.skill import parse

    starting = parse(skill.read_text(encoding="utf-8-sig"))
    out = (out or Path(tempfile.mkdtemp(prefix="designer-rsi-demo-"))).absolute()
    click.echo(
        "No model and no network are used. A rule-based stand-in plays Claude, behind a Messages API on loopback.\n"
        "The server, the client, the sidecar, the gate and the pictures are real."
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, serving(StandIn()) as endpoint:
        asyncio.run(tell(Path(home), out, starting, endpoint))
    heading("To connect Claude Desktop")
    entry = {"mcpServers": {"designer-rsi": {"command": sys.executable, "args": ["-P", "-m", "designer_rsi", "serve"]}}}
    click.echo(f"   Run `designer-rsi install claude-desktop`, or add this to its config:\n   {json.dumps(entry)}")
