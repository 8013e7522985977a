"""The `queens` command."""

import glob
import os
import signal
import sys

from . import _core


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit code."""
    # The command has handlers of its own. If the parent ignores SIGINT, Python has set none.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    # The shells of Windows leave wildcards to the program.
    if os.name == "nt":
        arguments = [name for word in arguments for name in sorted(glob.glob(word)) or [word]]
    return _core.run_command(["queens", *arguments])


if __name__ == "__main__":
    sys.exit(main())
