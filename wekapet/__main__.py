"""Starts the command line. It imports next to nothing, so that Ctrl-C is caught from the start."""

import gc
import signal
import sys

_INTERRUPTED = 130
# Importing pandas and scikit-learn makes several hundred thousand objects, and no garbage.
_OBJECTS_BEFORE_FIRST_COLLECTION = 300_000
_OBJECTS_PER_COLLECTION = 50_000


def start() -> None:
    interrupts = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        gc.set_threshold(_OBJECTS_BEFORE_FIRST_COLLECTION)
        gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_PER_COLLECTION))
        from wekapet.cli.deferred_module import DeferredImports
        from wekapet.cli.main import main
        from wekapet.jvm import class_archive

        # sklearn.base and SciPy import these, which would take a third of a small command's time.
        sys.meta_path.insert(0, DeferredImports("scipy.stats", "numpy.f2py", "numpy.testing"))
        with class_archive.made_if_missing():
            main(prog_name="wekapet")
    except (KeyboardInterrupt, Exception):
        # An extension module that is interrupted as it loads raises some other error.
        if not interrupts:
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(_INTERRUPTED)
    finally:
        # Python would search all those objects for garbage again as it ends.
        gc.freeze()


if __name__ == "__main__":
    start()
