"""The MCP server that an agent starts: it joins standard input and output to a desk in the sidecar.

It is run by its path, and needs only the standard library. Its one argument is a file that holds a port and a secret.
"""

import os
import socket
import sys
import threading
from pathlib import Path


def forward(desk: socket.socket) -> None:
    while data := os.read(sys.stdin.fileno(), 1 << 16):
        desk.sendall(data)
    desk.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    port, secret = Path(sys.argv[1]).read_text(encoding="utf-8").split()
    with socket.create_connection(("127.0.0.1", int(port))) as connection:
        connection.sendall(f"{secret}\n".encode())
        threading.Thread(target=forward, args=(connection,), daemon=True).start()
        while received := connection.recv(1 << 16):
            sys.stdout.buffer.write(received)
            sys.stdout.buffer.flush()
