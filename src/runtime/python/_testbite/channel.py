"""Lines of JSON over a Unix socket. A line may bring the socket of a new process with it."""

import json
import os
import socket
from typing import Any

Message = dict[str, Any]

# Tests replace these in their modules.
_dumps, _loads, _Socket = json.dumps, json.loads, socket.socket
_send_fds, _receive_fds = socket.send_fds, socket.recv_fds


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._socket = _Socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._socket.setblocking(True)
        self._unread = b""
        self.handed: list[int] = []
        self.ended = False

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: Message, handing: int | None = None) -> None:
        line = _dumps(message).encode() + b"\n"
        sent = 0 if handing is None else _send_fds(self._socket, [line], [handing])
        if sent < len(line):
            self._socket.sendall(line[sent:])

    def read(self) -> list[Message]:
        """Waits for more bytes, and returns the messages that they complete."""
        try:
            data, descriptors, _flags, _address = _receive_fds(self._socket, 1 << 16, 1)
        except ConnectionError:
            data, descriptors = b"", []
        self.handed += descriptors
        self.ended = not data
        *lines, self._unread = (self._unread + data).split(b"\n")
        return [_loads(line) for line in lines]

    def receive(self) -> Message | None:
        """For a peer that sends one message and then waits."""
        while not self.ended:
            for message in self.read():
                return message
        return None

    def close(self) -> None:
        self._socket.close()
        self.ended = True


def to_testbite() -> Channel:
    """The one that Node.js has opened. A Node.js that the project starts must not take it for its own."""
    os.environ.pop("NODE_CHANNEL_SERIALIZATION_MODE", None)
    return Channel(int(os.environ.pop("NODE_CHANNEL_FD")))
