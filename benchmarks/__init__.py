"""Measurements. Run each as `python -m benchmarks.NAME`."""

from design_tools.skia_libraries import supply_missing

supply_missing()
