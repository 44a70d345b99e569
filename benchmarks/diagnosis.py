"""Time the diagnosis and the cockpit on a long log, and on one ten times as long.

The log is a coding agent's: 30 tools of which 3 are used, and results of about 2 KB, of which some
are read again. Each figure is the best of three, and memory is the peak that tracemalloc sees in a
fourth run. Pages are drawn in this process, through Django's test client. It first reports
the worst error of a saving that was estimated from a sample of the walls.

    python benchmarks/diagnosis.py [CALLS]
"""

import gc
import json
import math
import os
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from random import Random

from course.config import OBJECTS_BETWEEN_COLLECTIONS
from course.site.startup import open_database

WORDS = ("def", "return", "wall", "budget", "self", "tokens", "assert", "import", "block", "(x)")


def agent_log(calls: int) -> bytes:
    random = Random(0)

    def text(words: int) -> str:
        return " ".join(random.choices(WORDS, k=words))

    names = ["read_file", "grep", "run_tests", *(f"crm_{n}" for n in range(27))]
    tools = [{"type": "function", "function": {"name": n, "description": text(90)}} for n in names]
    files = {f"src/module_{n}.py": text(random.randrange(100, 900)) for n in range(calls)}
    paths = list(files)
    messages = [
        {"role": "system", "content": f"You are a coding agent. {text(600)}"},
        {"role": "user", "content": "Make the failing test pass."},
    ]
    for number in range(calls - 1):
        tool, path = random.choice(names[:3]), random.choice(paths)
        function = {"name": tool, "arguments": json.dumps({"path": path})}
        call = {"id": f"c{number}", "type": "function", "function": function}
        result = files[path] if tool == "read_file" else text(random.randrange(20, 600))
        messages += (
            {"role": "assistant", "content": text(20), "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": result},
        )
    messages.append({"role": "assistant", "content": "It passes."})
    return json.dumps({"model": "gpt-4o", "messages": messages, "tools": tools}).encode()


def work_on(calls: int) -> dict[str, Callable[[], object]]:
    from django.test import Client

    from course.agent.prices import price_of
    from course.classroom.models import User
    from course.cockpit import recent
    from course.cockpit.models import StoredTranscript
    from course.wall.diagnosis.log_report import LogReport
    from course.wall.diagnosis.report import Diagnosis
    from course.wall.formats.reading import read_log

    data = agent_log(calls)
    print(f"{calls:,} calls are a log of {len(data) / 1e6:.1f} MB.")
    (transcript,) = read_log(data, "log").transcripts
    owner, client = User.objects.create(username=f"owner-{calls}"), Client(HTTP_HOST="localhost")
    client.force_login(owner)
    stored = StoredTranscript.keep(owner, transcript)
    address = f"{stored.get_absolute_url()}?iteration={calls}"

    def get(**headers: str) -> None:
        assert client.get(address, headers=headers).status_code == 200

    def first_page() -> None:
        recent.forget(stored.id)
        get()

    return {
        "The diagnosis": lambda: LogReport(
            [Diagnosis(transcript, price_of(transcript))], None
        ).to_json(),
        "The cockpit, first opened": first_page,
        "A step to the last wall": lambda: get(**{"HX-Target": "instruments"}),
    }


def cost_of(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds and megabytes."""
    times = []
    for _ in range(3):
        gc.collect()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 1e6


def sampling_error(calls: int) -> str:
    """Compare each offered saving with a replay of every wall, as a share of the run's total."""
    from course.agent.prices import price_named
    from course.wall.diagnosis.report import Diagnosis
    from course.wall.formats.reading import read_log
    from course.wall.replay import Replayer

    (transcript,), price = read_log(agent_log(calls), "log").transcripts, price_named("gpt-4o")
    diagnosis, replayer = Diagnosis(transcript, price), Replayer(transcript, price, math.inf)
    offered = {f.remedy for f in (*diagnosis.heavy, *diagnosis.faults) if f.remedy}
    pairs = [(each.saving, replayer.saving(each.policy)) for each in offered]
    tokens = max(abs(a.after - b.after) / b.before for a, b in pairs)
    money = max(
        abs(a.cached_cost_after - b.cached_cost_after) / b.cached_cost_before for a, b in pairs
    )
    return f"At {calls} calls, a saving is out by {tokens:.1%} of tokens, {money:.1%} of cost."


def main(calls: int) -> None:
    print(*map(sampling_error, (150, 300, 600)), sep="\n")
    small, large = (
        {name: cost_of(work) for name, work in work_on(size).items()}
        for size in (calls // 10, calls)
    )
    for name, (seconds, megabytes) in large.items():
        was_seconds, was_megabytes = small[name]
        print(
            f"{name:27}"
            f"{was_seconds:5.2f} to {seconds:5.2f} s ({seconds / was_seconds:4.1f} times), "
            f"{was_megabytes:4.1f} to {megabytes:5.1f} MB ({megabytes / was_megabytes:4.1f} times)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LEANWALL_DATA=folder, LEANWALL_DATABASE_URL="")
        open_database()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # As the `leanwall` command does.
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000)
