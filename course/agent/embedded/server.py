"""The process that serves one GGUF file on loopback, until its parent ends."""

import os
import sys
import threading
from pathlib import Path

import xllamacpp

from course.agent.embedded.weights import WINDOW
from course.lib.child_processes import when_parent_ends


def main(model_file: str, address_file: str, chat_template: str) -> None:
    when_parent_ends(lambda: os._exit(0))
    params = xllamacpp.CommonParams()
    params.model.path = model_file
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [os.environ["LEANWALL_EMBEDDED_KEY"]]
    params.ui = False
    params.chat_template = chat_template  # If empty, the file's own template is used.
    params.n_ctx = WINDOW
    params.ctx_shift = False  # A wall that does not fit must be an error, never a shorter wall.
    # Serve one request at a time. The prompt cache keeps each run's prefix while runs take turns.
    params.n_parallel = 1
    params.cache_ram_mib = 2048
    params.n_batch = 128  # A cancelled call is noticed between batches.
    server = xllamacpp.Server(params)
    Path(address_file).write_text(f"{server.listening_address}\n")
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
