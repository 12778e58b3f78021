"""The `alquerque-engine` command."""

import os
import signal
import sys

from alquerque._native import run_command_line


def main() -> int:
    # Python would only note Ctrl-C, for code that does not run until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Otherwise the next file to be opened would get a closed stream's number, and its output.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    # With -m instead of this file, the working folder could hide the package.
    return run_command_line(sys.argv[1:], sys.executable, [os.path.abspath(__file__)])


if __name__ == "__main__":
    sys.exit(main())
