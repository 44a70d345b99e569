"""One conversation in each format that an agent's own loop may keep."""

PLAN = "Room 12 has 14 seats and a ramp. " * 20
IMAGE = "data:image/png;base64,AAAA"
SCHEMA = {"type": "object", "properties": {"room": {"type": "string"}}}
MARK = {"cache_control": {"type": "ephemeral"}}


def chat_call(id, name="look", arguments='{"room": "12"}', **fields):
    function = {"name": name, "arguments": arguments}
    return {"id": id, "type": "function", "function": function, **fields}


CHAT_TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": SCHEMA, "strict": True}}
    for name in ("look", "book")
]
CHAT = [
    {"role": "developer", "content": "Book rooms.\nTime: 10:00"},
    {"role": "system", "content": [{"type": "text", "text": "Be brief.", **MARK}]},
    {
        "role": "user",
        "name": "pat",
        "content": [
            {"type": "text", "text": "Book this one."},
            {"type": "image_url", "image_url": {"url": IMAGE, "detail": "low"}},
        ],
    },
    {
        "role": "assistant",
        "content": None,
        "reasoning_content": "Look first.",
        "tool_calls": [chat_call("a.1", extra_content={"signature": "s"}), chat_call("a.2")],
    },
    {"role": "tool", "tool_call_id": "a.2", "name": "look", "content": PLAN},
    {"role": "tool", "tool_call_id": "a.1", "content": [{"type": "text", "text": PLAN}]},
    {"role": "user", "content": "Hurry."},
    {"role": "user", "content": ""},
    {"role": "system", "content": "Two turns are left."},
    {"role": "assistant", "content": "Booking.", "tool_calls": [chat_call("b", "book")]},
    {"role": "tool", "tool_call_id": "b", "content": "Booked."},
]

PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
THINKING = {"type": "thinking", "thinking": "Look first.", "signature": "s"}
ANTHROPIC_TOOLS = [{"name": name, "input_schema": SCHEMA} for name in ("look", "book")]
ANTHROPIC = [
    {"role": "user", "content": [PICTURE, {"type": "text", "text": "Book this one."}]},
    {
        "role": "assistant",
        "content": [
            THINKING,
            {"type": "text", "text": "Looking."},
            {"type": "tool_use", "id": "a", "name": "look", "input": {"room": "12"}},
        ],
    },
    {
        "role": "user",
        "content": [
            {
                "type": "tool_result",
                "tool_use_id": "a",
                "content": [{"type": "text", "text": PLAN}, PICTURE],
                **MARK,
            },
            {"type": "text", "text": "Hurry."},
        ],
    },
    {
        "role": "assistant",
        "content": [THINKING, {"type": "tool_use", "id": "b", "name": "book", "input": {}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "b", "is_error": True}]},
]

RESPONSES_TOOLS = [
    {"type": "function", "name": "look", "parameters": SCHEMA},
    {"type": "web_search"},
]
RESPONSES = [
    {
        "role": "user",
        "content": [
            {"type": "input_text", "text": "Book this one."},
            {"type": "input_image", "image_url": IMAGE},
        ],
    },
    {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "secret"},
    {"type": "function_call", "id": "fc_1", "call_id": "a", "name": "look", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "a", "output": PLAN},
    {"type": "web_search_call", "id": "ws_1", "status": "completed"},
    {"type": "custom_tool_call", "call_id": "b", "name": "book", "input": "12"},
    {"type": "custom_tool_call_output", "call_id": "b", "output": "Booked."},
]
