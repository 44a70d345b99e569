"""Read a log and store it, at one size and at ten times that size, in each shape that grows.

The target is at most 12 times the time and the memory. Each figure comes from a new process, after
its start-up and a first small log, and is the least of three. Name shapes to measure only those,
or give a size in megabytes to measure one Claude Code session of that size.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))  # The tests know how each format is written.

from course.wall.formats.reading import read_log
from tests.support import logs

SMALL_MEGABYTES = 4.0
SHAPES = (logs.claude_code, logs.codex, logs.chat, logs.inspect_log, logs.call_lines)
WORDS = Path(json.decoder.__file__).read_text().split(" ")


def filler(random: Random) -> str:
    """Return source code whose length is mostly short and now and then long, as results are."""
    return " ".join(random.choices(WORDS, k=min(int(random.lognormvariate(5.3, 1.1)), 8000)))


def write(shape, megabytes: float, file: Path) -> None:
    def written(steps: int) -> bytes:
        return logs.as_lines(shape(logs.random_run(1, steps, filler)))

    # A log of one line a call grows with the square of its run.
    steps, power = 40, 0.5 if shape is logs.call_lines else 1
    for _ in range(1 + (megabytes < 10)):
        steps = round(steps * (megabytes * 1e6 / len(written(steps))) ** power)
    file.write_bytes(written(steps))


def measure(file: Path) -> None:
    read_log(b'[{"role": "user", "content": "Warm up."}]', "")
    resting, started = psutil.Process().memory_info().rss, time.process_time()
    (transcript,) = read_log(file.read_bytes(), "log").transcripts
    json.dumps(transcript.to_json())
    seconds = time.process_time() - started
    status = Path("/proc/self/status")  # On Linux, getrusage also counts the parent's peak.
    if status.exists():
        peak = int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    else:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps([len(transcript.iterations), seconds, (peak - resting) / 1e6]))


def figures(shape, sizes: list[float], repeats: int) -> list[list[float]]:
    """The sizes take turns, so that a slow spell of the machine falls on all of them."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(size)) for size in sizes]
        for size, file in zip(sizes, files, strict=True):
            write(shape, size, file)
        rounds = [list(map(measured_apart, files)) for _ in range(repeats)]
    return [list(map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def measured_apart(file: Path) -> list[float]:
    output = subprocess.check_output([sys.executable, __file__, "--measure", file])
    return [file.stat().st_size / 1e6, *json.loads(output)]


def described(size: float, calls: float, seconds: float, memory: float) -> str:
    return f"{size:.1f} MB and {calls:,} calls in {seconds:.2f} s and {memory:.0f} MB"


def main() -> None:
    if (chosen := sys.argv[1:]) and chosen[0].isdecimal():
        print(described(*figures(logs.claude_code, [float(chosen[0])], repeats=1)[0]))
        return
    for shape in [getattr(logs, name) for name in chosen] or SHAPES:
        small, large = figures(shape, [SMALL_MEGABYTES, 10 * SMALL_MEGABYTES], repeats=3)
        # The sizes are near ten to one, so the ratios are scaled to exactly that.
        slower, larger = (10 * large[n] / small[n] * small[0] / large[0] for n in (2, 3))
        print(f"{shape.__name__}: {described(*small)}; {described(*large)}")
        print(f"  time {slower:.1f} ×, memory {larger:.1f} ×")


if __name__ == "__main__":
    measure(Path(sys.argv[2])) if sys.argv[1:2] == ["--measure"] else main()
