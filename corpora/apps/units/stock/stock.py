"""Keeps count of the items in a store room."""

import argparse
import os
import re
import signal
import sys
from pathlib import Path

Stock = dict[str, int]

STORE = Path("stock.csv")
LINE = re.compile(r"([a-z]+),([0-9]+)")


class Refusal(Exception):
    """Ends the command with exit code 1."""


def parse(lines: list[str], source: str) -> Stock:
    stock: Stock = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        match = LINE.fullmatch(line.removesuffix("\r"))
        if not match:
            raise Refusal(f"line {number} of {source} is not NAME,COUNT")
        stock[match[1]] = stock.get(match[1], 0) + int(match[2])
    return stock


def read(source: str) -> str:
    try:
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise Refusal(f"cannot read {source}: {error.strerror}") from error
    return data.decode("utf-8-sig", "replace")


def load() -> Stock:
    return parse(read(str(STORE)).split("\n"), str(STORE)) if STORE.exists() else {}


def as_lines(stock: Stock) -> str:
    return "".join(f"{name},{count}\n" for name, count in sorted(stock.items()))


def save(stock: Stock, dry_run: bool = False) -> None:
    if dry_run:
        return
    draft = STORE.with_name(f".stock.{os.getpid()}")
    try:
        draft.write_text(as_lines(stock), encoding="utf-8")
        draft.replace(STORE)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise Refusal(f"cannot write {STORE}: {error.strerror}") from error


def receive(args: argparse.Namespace) -> None:
    stock = {} if args.replace else load()
    delivery = parse(read(args.file).split("\n"), "the input" if args.file == "-" else args.file)
    for name, count in delivery.items():
        stock[name] = stock.get(name, 0) + count
    save(stock, args.dry_run)
    print(f"received {sum(delivery.values())}")


def take(args: argparse.Namespace) -> None:
    stock = load()
    if args.name not in stock:
        raise Refusal(f"there is no {args.name}")
    left = stock[args.name] - args.count
    if left < 0:
        raise Refusal(f"there is not enough {args.name}")
    save({**stock, args.name: left}, args.dry_run)
    print(f"{args.name},{left}")


def report(args: argparse.Namespace) -> None:
    shown = {name: count for name, count in load().items() if args.below is None or count < args.below}
    sys.stdout.write(as_lines(shown))


def positive(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="stock", description=__doc__)
    commands = top.add_subparsers(title="commands", required=True, dest="command")

    command = commands.add_parser("receive", help="add a delivery")
    command.add_argument("file", metavar="FILE", help="lines of NAME,COUNT, or - for standard input")
    command.add_argument("--replace", action="store_true", help="start from an empty stock")
    command.add_argument("--dry-run", action="store_true", help="only show the result")
    command.set_defaults(run=receive)

    command = commands.add_parser("take", help="take some of one item out")
    command.add_argument("name", metavar="NAME", help="the item")
    command.add_argument("count", metavar="COUNT", type=positive, help="how many")
    command.add_argument("--dry-run", action="store_true", help="only show the result")
    command.set_defaults(run=take)

    command = commands.add_parser("report", help="print the stock")
    command.add_argument("--below", metavar="N", type=positive, help="only the items with fewer than N")
    command.set_defaults(run=report)
    return top


if __name__ == "__main__":
    # A reader that leaves early, as `head` does, is no error.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    arguments = parser().parse_args()
    try:
        arguments.run(arguments)
    except Refusal as refusal:
        sys.exit(f"stock: {refusal}")
