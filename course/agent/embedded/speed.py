"""How fast this machine reads and writes with a model, measured on its latest calls."""

from dataclasses import dataclass
from pathlib import Path

from course.agent.embedded import metadata
from course.wall.wire import Json

TIMINGS = ("prompt_n", "prompt_ms", "predicted_n", "predicted_ms")
"""llama.cpp's names for the tokens that it read and wrote, and the time that each took."""
DECAY = 0.95
"""The weight that earlier calls keep when a new one is added."""


@dataclass(frozen=True)
class Speed:
    """Reading and writing speeds, in tokens per second."""

    reading: float
    writing: float

    def seconds_for(self, read: int, written: int) -> float:
        return read / self.reading + written / self.writing


def speed_of(file: Path) -> Speed | None:
    """Return a model's measured speed, or None until it has answered on this machine."""
    totals = metadata.read(file, "speed")
    if not all(totals.get(name) for name in TIMINGS):
        return None
    read, reading_ms, written, writing_ms = (totals[name] for name in TIMINGS)
    return Speed(1000 * read / reading_ms, 1000 * written / writing_ms)


def record_speed(file: Path, timings: Json) -> None:
    """Add one call's timings to the model's decaying totals."""
    totals = metadata.read(file, "speed")
    summed = {name: totals.get(name, 0) * DECAY + timings.get(name, 0) for name in TIMINGS}
    metadata.write(file, "speed", summed)
