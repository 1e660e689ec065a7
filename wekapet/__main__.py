"""Starts the command line. It imports next to nothing, so that Ctrl-C is caught from the start."""

import signal
import sys

_INTERRUPTED = 130


def start() -> None:
    interrupts = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        from wekapet.cli.main import main

        main(prog_name="wekapet")
    except (KeyboardInterrupt, Exception):
        # An extension module that is interrupted as it loads raises some other error.
        if not interrupts:
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    start()
