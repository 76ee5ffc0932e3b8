"""Reads tests and code for the matrix."""
