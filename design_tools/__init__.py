"""The design engine. It knows nothing of MCP, skills or models."""

import sys


class BeforeSkia:
    """An import hook, since many modules import Skia and the server's process must pay nothing for it."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "skia":
            from design_tools.skia_libraries import supply_missing

            supply_missing()


if sys.platform == "linux":
    sys.meta_path.insert(0, BeforeSkia)
