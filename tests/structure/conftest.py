import pytest


@pytest.fixture
def page(bench):
    """A 400x300 page, with `page.rect(name, x, y, width, height)`."""

    def rect(name, x=None, y=None, width=20, height=10, **more):
        return bench.add_rectangle(name=name, x=x, y=y, width=width, height=height, **more)

    bench.rect = rect
    bench.names = lambda: [layer["name"] for layer in bench.describe_document()["layers"]]
    return bench.new(400, 300)
