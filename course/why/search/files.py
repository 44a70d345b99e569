"""Opening what `why` is given: a log, an exported transcript, a recording or a run's JSON."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from course.agent import loop
from course.agent.state import Setup, State
from course.lib.errors import BadInputError
from course.lib.textfiles import read_bytes
from course.scenarios import stored_scenario
from course.wall.formats import documents
from course.wall.log_files import open_log
from course.wall.transcript import Reply, Transcript
from course.wall.wire import Json


@dataclass(frozen=True)
class Opened:
    transcript: Transcript
    run: State | None = None


def open_transcripts(file: Path) -> list[Opened]:
    document: object = None
    with suppress(BadInputError):  # The log's reader reports what is wrong with such a file.
        data = read_bytes(file, documents.MAX_BYTES)
        if any('"iterations"'.encode(code) in data for code in ("utf-8", "utf-16-le")):
            document = next(iter(documents.read_records(data)[0]), None)
    try:
        if isinstance(document, dict) and (own := _our_own(document)):
            return [own]
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise BadInputError(f"{file}: The run is damaged ({type(error).__name__}).") from error
    return [Opened(transcript) for transcript in open_log(file).transcripts]


def _our_own(document: Json) -> Opened | None:
    if {"setup", "transcript", "checkpoints"} <= document.keys():
        run = State.from_json(document, stored_scenario(document["setup"]))
    elif {"scenario", "policy", "iterations"} <= document.keys():
        run = _rebuilt(document)
    elif {"format", "origin", "iterations"} <= document.keys():
        return Opened(Transcript.from_json(document))
    else:
        return None
    return Opened(run.transcript, run)


def _rebuilt(document: Json) -> State:
    """Rebuild the run that `agent --format json` printed, from its seed and its replies."""
    state = loop.start(Setup.from_json(document, stored_scenario(document)))
    for recorded in document["iterations"]:
        iteration = loop.next_iteration(state)
        if iteration.request.to_json() != recorded["request"]:
            raise BadInputError("Its scenario or model has changed since this run. Run it again.")
        reply = TypeAdapter(Reply).validate_python(recorded["reply"])
        state = loop.advance(state, reply, iteration)
    return state
