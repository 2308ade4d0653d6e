import tempfile
from pathlib import Path
from typing import Any

import click

from design_tools.errors import DesignError


@click.command()
@click.argument("source", metavar="IN", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(dir_okay=False, resolve_path=True, path_type=Path))
@click.option("--page", help="One page, by number or name. Default: all.")
@click.option("--width", type=int, help="In pixels.")
@click.option("--ppi", type=float)
@click.option("--quality", type=int, help="From 1 to 100.")
@click.option("--max-kb", type=float, help="A cap on each file's size.")
@click.option("--profile", type=click.Choice(["screen", "print"]), help="print makes a PDF/X-4.")
@click.option("--icc", type=click.Path(exists=True, dir_okay=False, resolve_path=True), help="The printer's profile.")
@click.option("--marks", is_flag=True, help="Add crop and registration marks to a PDF.")
@click.option("--outline-text", is_flag=True)
@click.option("--overwrite", is_flag=True)
def convert(source: Path, target: Path, overwrite: bool, **options: Any) -> None:
    """Convert a file to the format that OUT's ending names. Nothing is kept in your home."""
    from design_tools.skia_libraries import supply_missing

    supply_missing()
    from design_tools.engine import Engine
    from design_tools.formats.catalogue import PACKAGES, writer_for

    if source == target:
        raise DesignError("IN and OUT are the same file; choose another name for OUT")
    if not (is_package := target.suffix.lower() in PACKAGES):
        writer_for(target)
    if target.exists() and not overwrite:
        raise DesignError(f"{target} exists; pass --overwrite, or choose another path")
    folders = [source.parent, target.parent, *([Path(options["icc"]).parent] if options["icc"] else [])]
    with tempfile.TemporaryDirectory() as home:
        engine = Engine(Path(home), folders)
        try:
            opened = engine.call("open_document", {"path": str(source), "brief": "Convert this file"}).data
            given = {"doc": opened["doc"], "path": str(target), "overwrite": overwrite}
            written = engine.call("package_document", given) if is_package else engine.call("export", given | options)
        finally:
            engine.store.db.close()  # Windows cannot remove a database that is open
    flattened = [f"flattened {layer}" for layer in opened.get("flattened", [])]
    for line in flattened + opened.get("notes", []) + written.data.get("notes", []):
        click.echo(line, err=True)
    click.echo("\n".join(written.files))
