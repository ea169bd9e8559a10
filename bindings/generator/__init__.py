"""Writes the regular part of each binding from SWIG's XML. Run it through scripts/generate-bindings."""
