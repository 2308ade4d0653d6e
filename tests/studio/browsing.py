"""What the tests of the page do to it."""

FAINT = {"text": "Faint", "x": 100, "y": 120, "width": 200, "height": 60, "size": 40, "color": "#f4f4f4"}
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def visit(page, path):
    page.evaluate("path => { location.hash = path }", f"/{path}")


def press(page, name, role="button"):
    page.get_by_role(role, name=name).last.press("Enter")
