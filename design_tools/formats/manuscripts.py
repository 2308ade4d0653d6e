"""Markdown and Word files, opened as reports."""

from pathlib import Path

from design_tools.errors import DesignError
from design_tools.formats.job import Imported
from design_tools.storage.workspace import Workspace
from design_tools.story.manuscript import Manuscript
from design_tools.story.report import report_of


def manuscript_of(data: bytes, path: Path, workspace: Workspace) -> Manuscript:
    if path.suffix.lower() == ".docx":
        from design_tools.formats.docx.reader import read_docx

        manuscript = read_docx(data, path.name)
    elif path.suffix.lower() in (".md", ".markdown", ".txt"):
        from design_tools.formats.markdown.reader import read_markdown

        manuscript = read_markdown(data, path, workspace)
    else:
        raise DesignError(f"cannot flow {path.name}: save it as .docx or .md")
    if not (manuscript.parts or manuscript.about.get("title")):
        raise DesignError(f"{path.name} has no text" + "".join(f" ({loss})" for loss in manuscript.losses[:3]))
    return manuscript


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    manuscript = manuscript_of(data, path, workspace)
    return Imported(report_of(manuscript), flattened=manuscript.losses)
