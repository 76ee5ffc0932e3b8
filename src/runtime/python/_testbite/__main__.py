"""The entry point of the fast runner's processes: a supervisor, or with a descriptor a new test process."""

import sys

if len(sys.argv) == 1:
    from .supervisor import supervise

    supervise()
else:
    from .launch import launch

    launch(int(sys.argv[1]))
