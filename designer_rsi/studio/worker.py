"""The engine's process with the studio's views added. No MCP client can reach them, since no server runs this one."""

import contextlib
import importlib
import os

from design_tools.errors import DesignError
from design_tools.skia_libraries import supply_missing
from design_tools.worker import main

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before the views load numpy
    with contextlib.suppress(DesignError):  # if Skia cannot load, each call says how to mend that
        supply_missing()
        for module in ("views", "playing", "stage_views", "hand_edit"):
            importlib.import_module(f"designer_rsi.studio.{module}")
    main()
