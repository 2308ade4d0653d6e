"""The secret that every HTTP request needs. Whoever holds it can do all that the server can."""

import hmac
import os
import secrets
import subprocess
from pathlib import Path

from filelock import FileLock

from design_tools.errors import DesignError

SHORTEST = 32


def token_path(home: Path) -> Path:
    return home / "token"


def load_token(home: Path) -> str:
    """Generated on first use, in a file that only the user can read."""
    home.mkdir(parents=True, exist_ok=True)
    path = token_path(home)
    with FileLock(home / "token.lock"):  # servers that start together must agree
        if not path.exists() or not path.stat().st_size:
            path.touch(0o600)
            keep_private(path)
            path.write_text(secrets.token_urlsafe(32) + "\n", encoding="utf-8")
        elif path.stat().st_mode & 0o077:
            keep_private(path)
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if len(token) < SHORTEST or not all("!" <= character <= "~" for character in token):
        raise DesignError(f"{path} must hold {SHORTEST} or more ASCII characters and no space; delete it for a new one")
    return token


def keep_private(path: Path) -> None:
    if os.name == "nt":  # where chmod sets only the read-only flag
        command = ["icacls", str(path), "/inheritance:r", "/grant:r", f"{os.getlogin()}:F"]
        subprocess.run(command, check=True, capture_output=True)
    else:
        path.chmod(0o600)


def derived(token: str, purpose: str) -> str:
    """A secret that follows from the token, and does not reveal it."""
    return hmac.new(token.encode(), purpose.encode(), "sha256").hexdigest()


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
