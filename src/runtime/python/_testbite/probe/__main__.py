"""The entry point of a probe's process."""

from .server import serve

serve()
