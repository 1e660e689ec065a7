"""The process behind runners.InSubprocess. It reads work from stdin and ends when that closes."""

import contextlib
import os
import pickle
import queue
import sys
import threading
from typing import Any

from wekapet.errors import HeapError
from wekapet.jvm import tables
from wekapet.study.work import Job, evaluate


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()

    def reply(message: Any) -> None:
        pickle.dump(message, replies)
        replies.flush()

    jobs: dict[str, Job] = {}
    while True:
        try:
            job, unit = pickle.loads(requests.get())
            jobs.setdefault(unit.dataset, job)
            with contextlib.suppress(HeapError):
                tables.upload(jobs[unit.dataset].data)
            reply(True)
            for outcome in evaluate(jobs[unit.dataset], unit):
                reply(outcome)
        except Exception as error:
            reply(str(error))


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    # The study is gone, perhaps by kill -9. Leave at once, even in the middle of a fit.
    os._exit(0)


if __name__ == "__main__":
    serve()
