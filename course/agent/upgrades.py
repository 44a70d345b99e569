"""Reading the state that an earlier release stored, one format at a time."""

from collections.abc import Sequence

from course.lib.errors import BadInputError
from course.wall.wire import Json

FORMAT = 2


def upgraded(state: Json, agents: Sequence[str]) -> Json:
    """The state in the present format. The first format carried no number."""
    format = state.get("format", 1)
    if format not in range(1, FORMAT + 1):
        raise BadInputError(
            f"This release reads runs up to format {FORMAT}, not {format}. Upgrade Leanwall."
        )
    return _from_format_1(state, agents) if format == 1 else state


def _from_format_1(state: Json, agents: Sequence[str]) -> Json:
    """Format 1 had a turn number in place of frames, and no fields for status and purpose."""
    transcript = state["transcript"]
    iterations = [
        iteration | {"purpose": "summary" if iteration.get("agent") == "summariser" else "step"}
        for iteration in transcript.get("iterations", ())
    ]
    blocks = [block | {"status": _status(block)} for block in transcript["blocks"]]

    def position(turn: int, taken: int) -> Json:
        steps = sum(iteration["purpose"] == "step" for iteration in iterations[:taken])
        return {"frames": [{"agent": agents[turn]}], "steps": state["steps_before"] + steps}

    return state | {
        "format": 2,
        "transcript": transcript | {"blocks": blocks, "iterations": iterations},
        "checkpoints": [
            checkpoint | position(checkpoint["turn"], taken)
            for taken, checkpoint in enumerate(state["checkpoints"])
        ],
        **position(state["turn"], len(iterations)),
    }


def _status(block: Json) -> str:
    if block["kind"] != "result" or not block["text"].startswith("Error:"):
        return ""
    return "malformed" if block["text"].startswith("Error: malformed call.") else "refused"
