"""Mutants, probes and outlines of Python source. Offsets count code points, except in `server`."""
