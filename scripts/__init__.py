"""Upkeep. Run each as `python -m scripts.NAME`."""

from design_tools.skia_libraries import supply_missing

supply_missing()
