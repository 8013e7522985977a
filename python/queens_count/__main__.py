"""The `queens` command."""

import signal
import sys

from . import _core


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit code."""
    # The command has handlers of its own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run_command(["queens", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
