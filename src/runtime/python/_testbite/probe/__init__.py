"""Runs the calls of the search for witnesses."""
