"""Real runs that ship with the course, so a lesson has a result before any download."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from course import config
from course.agent.state import State
from course.scenarios import scenario_named
from course.wall.transcript import Transcript


@dataclass(frozen=True)
class Recording:
    name: str
    state: State


def folder() -> Path:
    return config.shipped("recordings")


@cache
def recordings() -> dict[str, Recording]:
    return {file.stem: _load(file) for file in sorted(folder().glob("*.json"))}


@cache
def _retired() -> dict[str, Recording]:
    return {file.stem: _load(file) for file in folder().glob("retired/*.json")}


def recording_named(name: str) -> Recording | None:
    """A retired recording is listed nowhere. It stays for the forks that people made of it."""
    if name in recordings():
        return recordings()[name]
    return _retired().get(name) if name.endswith("-smollm2") else None


def recorded(scenario: str, arm: str) -> list[Recording]:
    """Lowest seed first."""
    setups = ((recording, recording.state.setup) for recording in recordings().values())
    found = [r for r, setup in setups if (setup.scenario.name, setup.arm.name) == (scenario, arm)]
    return sorted(found, key=lambda recording: recording.state.setup.seed)


def save(state: State, target: Path) -> Path:
    setup, transcript = state.setup, state.transcript
    labelled = replace(transcript, origin=replace(transcript.origin, kind="recorded"))
    file = target / f"{setup.scenario.name}-{setup.arm.name.replace('+', '-')}-{setup.seed}.json"
    data = replace(state, transcript=labelled).to_json()
    target.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(data, ensure_ascii=False) + "\n", encoding="utf-8")
    return file


def save_call(name: str, transcript: Transcript, target: Path) -> str:
    """A transcript that is no run, such as one thought's."""
    file = target / "calls" / f"{name}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(transcript.to_json(), ensure_ascii=False) + "\n", encoding="utf-8")
    return name


@cache
def recorded_calls() -> dict[str, Transcript]:
    files = sorted(folder().glob("calls/*.json"))
    return {file.stem: Transcript.from_json(json.loads(file.read_bytes())) for file in files}


def _load(file: Path) -> Recording:
    data = json.loads(file.read_text(encoding="utf-8"))
    return Recording(file.stem, State.from_json(data, scenario_named(data["setup"]["scenario"])))
