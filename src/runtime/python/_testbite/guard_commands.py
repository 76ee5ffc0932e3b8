"""Finds what commands such as `rm` are aimed at. Only used where there is no sandbox."""

import re

_DESTROYS = re.compile(r"(?:.*/)?(?:rm|rmdir|unlink|shred|truncate|mv)")
_SHELL = re.compile(r"(?:.*/)?(?:ba|da|z)?sh")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|([;&|\n])|([^\s;&|"']+)""")
# What a pattern matches lies in the folder before its first wildcard.
_PATTERN = re.compile(r"[^/]*[*?].*$")


def destroyed_by(argv: list[str]) -> list[str]:
    is_shell = len(argv) > 2 and _SHELL.fullmatch(argv[0]) and argv[1] == "-c"
    return [
        _PATTERN.sub("", word)
        for command in (_commands_of(argv[2]) if is_shell else [argv])
        if command and (_DESTROYS.fullmatch(command[0]) or "-delete" in command)
        for word in command[1:]
        if word and not word.startswith("-")
    ]


def _commands_of(script: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for doubled, single, separator, bare in _WORD.findall(script):
        if separator:
            commands.append([])
        else:
            commands[-1].append(doubled or single or bare)
    return commands
