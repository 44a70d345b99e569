"""Find the conversations in a log, unwrap them, and name the log's format."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from course.lib.errors import BadInputError
from course.wall.formats.builder import Builder
from course.wall.formats.documents import read_documents
from course.wall.formats.entries import read_entry, read_tool, text_of
from course.wall.transcript import Skipped, Transcript
from course.wall.wire import Json

MAX_TRANSCRIPTS = 200
ENTRY_LIST_KEYS = ("history", "messages", "input", "data", "output")
WRAPPER_KEYS = frozenset({*ENTRY_LIST_KEYS, "choices", "request", "response", "body"})
ANTHROPIC_PARTS = ("tool_use", "tool_result", "thinking", "redacted_thinking")
UNRECOGNISED = (
    "This is JSON, but not a log we know. Expected OpenAI chat messages, OpenAI Responses items, "
    "Anthropic messages or a SWE-agent trajectory."
)


@dataclass(frozen=True)
class Log:
    format: str
    transcripts: list[Transcript]

    @property
    def skipped(self) -> list[Skipped]:
        """What was skipped in the whole file, with one entry for each kind."""
        counts: Counter[tuple[str, str]] = Counter()
        for each in (each for transcript in self.transcripts for each in transcript.skipped):
            counts[each.what, each.reason] += each.count
        return [Skipped(*kind, count) for kind, count in counts.items()]


def read_log(data: bytes, title: str) -> Log:
    documents = read_documents(data)
    if len(documents) == 1 and isinstance(documents[0], list):
        documents = documents[0]
    if not documents:
        raise BadInputError("The log holds no messages.")
    # Either every value is an entry of one conversation, or each is a conversation of its own.
    logs = (
        [_unwrapped(d) for d in documents]
        if _is_conversation(documents[0])
        else [{"messages": documents}]
    )
    if len(logs) > MAX_TRANSCRIPTS:
        raise BadInputError(f"The log holds {len(logs):,} conversations, over {MAX_TRANSCRIPTS}.")
    transcripts = []
    for number, log in enumerate(logs, 1):
        several = len(logs) > 1
        try:
            transcripts.append(_transcript(log, f"{title} ({number})" if several else title))
        except BadInputError as error:
            raise BadInputError(f"Conversation {number}: {error}" if several else error) from error
    return Log(_detect_format(logs[0]), transcripts)


def _is_conversation(value: Any) -> bool:
    """Whether a JSON value is a whole conversation, rather than one entry of one."""
    if not isinstance(value, dict):
        return isinstance(value, list)
    is_entry = "role" in value or "call_id" in value or str(value.get("type")).endswith("_call")
    return not is_entry and not WRAPPER_KEYS.isdisjoint(value)


def _unwrapped(value: Any) -> Json:
    """Flatten a conversation's request, body and response wrappers into one object."""
    if not isinstance(value, dict):
        return {"messages": value if isinstance(value, list) else [value]}
    merged = dict(value)
    for key in ("request", "body", "response"):
        if isinstance(inner := value.get(key), dict):
            merged |= {"output": [inner]} if "role" in inner else _unwrapped(inner)
    return merged


def _entries(log: Json) -> list[Any]:
    entries: list[Any] = []
    for key in ENTRY_LIST_KEYS:
        if isinstance(value := log.get(key), list):
            entries += value
        elif key == "input" and isinstance(value, str):
            entries.append({"role": "user", "content": value})
    if isinstance(choices := log.get("choices"), list) and choices and isinstance(choices[0], dict):
        entries.append(choices[0].get("message"))
    return entries


def _transcript(log: Json, title: str) -> Transcript:
    entries = _entries(log)
    if not any(isinstance(entry, dict) and {"role", "type"} & set(entry) for entry in entries):
        raise BadInputError(UNRECOGNISED)
    builder = Builder(model=str(log.get("model") or "")[:100])
    builder.add_message("instruction", text_of(log.get("system") or log.get("instructions")))
    tools = log.get("tools")
    for tool in tools if isinstance(tools, list) else ():
        if isinstance(tool, dict):
            read_tool(tool, builder)
    for number, entry in enumerate(entries, 1):
        try:
            if not isinstance(entry, dict):
                raise BadInputError("it is not an object.")
            read_entry(entry, builder)
        except BadInputError as error:
            raise BadInputError(f"Entry {number}: {error}") from error
    return builder.transcript(title, was_sent="model" in log)


def _detect_format(log: Json) -> str:
    if "history" in log:
        return "swe-agent"
    entries = _entries(log)
    contents = (entry["content"] for entry in entries if isinstance(entry.get("content"), list))
    parts = {
        str(part.get("type")) for content in contents for part in content if isinstance(part, dict)
    }
    if "system" in log or parts & set(ANTHROPIC_PARTS) or any("stop_reason" in e for e in entries):
        return "anthropic"
    is_responses = "input" in log or any("type" in entry for entry in entries)
    return (
        "openai-responses"
        if is_responses or parts & {"input_text", "output_text"}
        else "openai-chat"
    )
