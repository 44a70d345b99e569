"""Run the snippets on the site's /agent/ page, as written, with the real frameworks.

Each must use its tool, print the tool's answer, and leave one run. The frameworks are installed in
an environment of their own. The model is scripted, unless --embedded is given.
"""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path

from harness import Server, bare, leanwall

PACKAGES = (
    "langchain==1.7.1",
    "langchain-openai==1.8.11",
    "openai==3.76.1",
    "openai-agents==0.28.0",
    "pydantic-ai-slim[openai]==2.82.0",
    "smolagents==1.26.0",
)
CLIENTS = ("openai", "openai-agents", "pydantic-ai", "langchain", "smolagents")
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}
# Runs the file that it is given, and ends it before it can reach any host but this one.
LOOPBACK_ONLY = """
import os, runpy, sys

def check(event, details):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = details[1][0] if event == "socket.connect" else details[0]
        if host not in ("127.0.0.1", b"127.0.0.1"):
            print("It tried to reach", host, file=sys.stderr, flush=True)
            os._exit(1)

sys.addaudithook(check)
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def install(folder: Path) -> Path:
    uv, python = shutil.which("uv") or ".venv/bin/uv", folder / "bin" / "python"
    if not python.exists():
        subprocess.run([uv, "venv", "--quiet", folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", python, *PACKAGES], check=True)
    return python


def completes_a_run(client: str, python: Path, server: Server) -> bool:
    owner = server.signed_in()
    drawn = re.findall(rf'id="snippet-{client}">(.*?)</pre>', owner.get("/agent/").text, re.S)[0]
    before = owner.get("/my-work.json").json()["transcripts"]
    key = {"LEANWALL_KEY": server.run("key").strip(), "PATH": os.environ["PATH"]}
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "agent.py")).write_text(html.unescape(re.sub("<.*?>", "", drawn)))
        command, began = [python, "-c", LOOPBACK_ONLY, file], time.perf_counter()
        ended = subprocess.run(
            command, env=NO_TELEMETRY | key, cwd=folder, capture_output=True, text=True
        )
    seconds = time.perf_counter() - began
    runs = [run for run in owner.get("/my-work.json").json()["transcripts"] if run not in before]
    answer = (ended.stderr if ended.returncode else ended.stdout).strip().rpartition("\n")[2]
    calls = [len(run["iterations"]) for run in runs]
    tools = [block["tool"] for run in runs for block in run["blocks"] if block["kind"] == "call"]
    is_right = not ended.returncode and len(runs) == 1 and "count_seats" in tools and "42" in answer
    verdict = "passed" if is_right else "FAILED"
    print(f"{client:>13} {verdict} in {seconds:3.0f} s; calls by run {calls}: {answer}", flush=True)
    return is_right


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clients", nargs="*", default=CLIENTS, help=", ".join(CLIENTS))
    parser.add_argument("--embedded", action="store_true", help="use the real embedded model")
    parser.add_argument("--venv", type=Path, help="keep the frameworks in this folder")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        python = install(arguments.venv or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        variables = {}
        if not arguments.embedded:
            model = stack.enter_context(bare("baselines:seat_counter"))
            variables = {"LEANWALL_MODEL": "openai/instant", "LEANWALL_API_BASE": f"{model.url}/v1"}
        server = stack.enter_context(leanwall(**variables))
        results = [completes_a_run(client, python, server) for client in arguments.clients]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
