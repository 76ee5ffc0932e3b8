"""Reads Python for testbite, with the parser of the interpreter that runs this. It never runs what it reads."""

import os
import sys

OLDEST = (3, 10)

if __name__ == "__main__":
    if sys.version_info < OLDEST:
        sys.exit("it is Python " + sys.version.split()[0])
    # Isolated mode leaves the script's folder off the path.
    sys.path.append(os.path.dirname(os.path.abspath(__file__)))
    from testbite_syntax.server import serve

    serve()
