import json
import os
import shlex
import shutil
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

from ._errors import ServerUnavailable


class Server:
    """A `patchassay serve` process that ends with this one, however this one ends."""

    def __init__(self, arguments: Sequence[str], token: str | None) -> None:
        command = [*find_command(), "serve", "--port", "0", "--json", "--exit-with-stdin", *arguments]
        env = {**os.environ, "PATCHASSAY_TOKEN": token} if token else None
        try:
            # In a session of its own, so that Ctrl-C in a notebook interrupts a call and leaves the server running.
            process = subprocess.Popen(
                command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise ServerUnavailable(f"cannot start {command[0]}: {error.strerror}") from error
        self._process = process
        self._starter = os.getpid()
        self.stop = weakref.finalize(self, _stop, process, self._starter)
        try:
            url = _read_url(process)
        except BaseException:
            # A notebook keeps the traceback of a Ctrl-C, and with it this object.
            self.stop()
            raise
        if url is None:
            status = process.wait()
            raise ServerUnavailable(f"`{shlex.join(command)}` ended with status {status}; standard error has the cause")
        self.url = url

    def has_ended(self) -> bool:
        # To a forked child, which cannot wait for it, the process always seems to have ended.
        return os.getpid() == self._starter and self._process.poll() is not None


def _read_url(process: "subprocess.Popen[bytes]") -> str | None:
    """Skips what a wrapper such as `npm run` prints first."""
    assert process.stdout is not None
    for line in process.stdout:
        with suppress(ValueError, KeyError, TypeError):
            return str(json.loads(line)["url"])
    return None


def _stop(process: "subprocess.Popen[bytes]", starter: int) -> None:
    if os.getpid() != starter:
        # A forked child would wait for ever for the end of its parent's server.
        return
    # By a signal, because a forked child may hold the pipe open.
    process.terminate()
    process.wait()
    process.communicate()


def find_command() -> list[str]:
    if stated := os.environ.get("PATCHASSAY_COMMAND"):
        return shlex.split(stated)
    if on_path := shutil.which("patchassay"):
        return [on_path]
    if built := _find_in_checkout():
        return ["node", str(built)]
    raise ServerUnavailable(
        "patchassay is not on the PATH; install it, or set PATCHASSAY_COMMAND to the command that starts it, "
        "or set PATCHASSAY_URL to a running server"
    )


def _find_in_checkout() -> Path | None:
    """The command line beside the folder that this package was installed from, which the installer records."""
    try:
        origin = metadata.distribution("patchassay").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return None
    if origin is None:
        return None
    source = urlparse(json.loads(origin)["url"])
    main = Path(unquote(source.path), "../../dist/cli/main.js").resolve()
    return main if source.scheme == "file" and main.is_file() else None
