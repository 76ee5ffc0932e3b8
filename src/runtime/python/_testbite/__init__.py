"""The part of testbite that runs inside the Python processes of a private copy. Standard library only."""
