"""A policy in someone's own loop: messages to blocks, and a wall back to messages."""

import json
import subprocess
import sys
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from leanwall import Block, Policy, assemble, from_messages, read_log, to_request
from tests.support import conversations as samples
from tests.support.conversations import ANTHROPIC, CHAT, CHAT_TOOLS, PICTURE, RESPONSES, THINKING

FORMATS = {
    "chat": (CHAT, CHAT_TOOLS),
    "anthropic": (ANTHROPIC, samples.ANTHROPIC_TOOLS),
    "responses": (RESPONSES, samples.RESPONSES_TOOLS),
}


def sent(messages, tools=None, **rules):
    return to_request(assemble(from_messages(messages, tools), Policy(**rules)))["messages"]


def ids_in(value, call_types, key):
    """The ids of all calls, or of all results, in whichever format."""
    if isinstance(value, list):
        return [id for item in value for id in ids_in(item, call_types, key)]
    if not isinstance(value, dict):
        return []
    if value.get("type", value.get("role")) in call_types:
        return [value.get("call_id") or next(value[name] for name in key if name in value)]
    return ids_in(list(value.values()), call_types, key)


@pytest.mark.parametrize("name", FORMATS)
def test_what_no_rule_touches_comes_back_as_it_went_in(name):
    messages, tools = FORMATS[name]
    request = to_request(assemble(from_messages(messages, tools), Policy()))
    assert request == {"messages": messages, "tools": tools}


@settings(max_examples=60)
@given(
    name=st.sampled_from(list(FORMATS)),
    mask_after=st.none() | st.integers(0, 2),
    keep_last=st.none() | st.integers(0, 2),
    budget=st.none() | st.integers(60, 400),
    never=st.lists(st.sampled_from(["call", "assistant", "look"]), max_size=2),
    place_last=st.lists(st.sampled_from(["task", "look", "assistant"]), max_size=1),
    mask_repeats=st.booleans(),
)
def test_under_any_policy_each_call_keeps_its_result_and_the_input_is_unchanged(name, **rules):
    messages, tools = FORMATS[name]
    before = deepcopy(messages)
    request = sent(messages, tools, **rules)
    calls = ids_in(request, ("function", "tool_use", "function_call", "custom_tool_call"), ["id"])
    kinds = ("tool", "tool_result", "function_call_output", "custom_tool_call_output")
    assert sorted(calls) == sorted(ids_in(request, kinds, ["tool_call_id", "tool_use_id"]))
    assert all(message.get("content") != [] for message in request)
    assert "AAAA" in json.dumps(request)
    request[0]["role"] = "changed"
    assert messages == before


def test_a_masked_result_keeps_its_id_and_loses_its_screenshot():
    result, words = sent(ANTHROPIC, mask_after=1)[2]["content"]
    masked = [{"type": "text", "text": "[result-3 is masked]"}]
    assert result == ANTHROPIC[2]["content"][0] | {"content": masked}
    assert words == {"type": "text", "text": "Hurry."}
    assert sent(RESPONSES, mask_after=1)[3] == RESPONSES[3] | {"output": "[result-4 is masked]"}


def test_claudes_thinking_stays_only_before_the_first_edit():
    request = sent(ANTHROPIC, mask_after=1)
    assert [THINKING in request[index]["content"] for index in (1, 3)] == [True, False]


def test_reasoning_items_leave_with_their_call():
    assert sent(RESPONSES, keep_last=1) == [RESPONSES[0], *RESPONSES[4:]]


def test_the_task_has_its_lab_name_and_takes_its_image_along():
    assert sent(CHAT, repeat_last="task")[-1] == {"role": "user", "content": CHAT[2]["content"]}
    assert sent(ANTHROPIC[:1], repeat_last="task") == ANTHROPIC[:1] * 2


def test_a_cut_keeps_an_image_whose_placeholder_is_left():
    message = {"role": "user", "content": [PICTURE, {"type": "text", "text": samples.PLAN}]}
    ((words, picture),) = (each["content"] for each in sent([message], pin=[], budget=40))
    assert (words["text"][:7], words["text"][-3:], picture) == ("Room 12", "[…]", PICTURE)


def test_an_sdks_own_objects_and_blocks_of_ones_own_are_taken():
    reply = ChatCompletionMessage(role="assistant", tool_calls=[samples.chat_call("a")])
    blocks = [*from_messages([CHAT[2], reply]), Block("rules", "document", "No stairs.")]
    assert to_request(assemble(blocks, Policy()))["messages"] == [
        {"role": "system", "content": "No stairs."},
        CHAT[2],
        {"role": "assistant", "tool_calls": [samples.chat_call("a")]},
    ]


def test_ids_stay_the_same_as_the_conversation_grows():
    early, late = ([block.id for block in from_messages(CHAT[:n], CHAT_TOOLS)] for n in (5, 11))
    assert (late[: len(early)], len(set(late))) == (early, len(late))


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        ("Hello", "must be a list"),
        ([CHAT[0], "Hello"], "Message 2: it is not a message"),
        ([{"role": "usr", "content": ""}], 'Did you mean "user"'),
        ([{"type": "human", "content": "Hello"}], 'no "role"'),
        ([{"role": "user", "parts": [{"text": "Hello"}]}], "Pass OpenAI chat messages"),
        ([{"role": "user", "content": [{"text": "Hello"}]}], 'no "type"'),
        ([{"role": "assistant", "tool_calls": [{"id": "a"}]}], "does not name its function"),
    ],
)
def test_messages_that_could_not_be_sent_back_are_refused(messages, complaint):
    with pytest.raises(ValueError, match=complaint):
        from_messages(messages)


def test_a_missing_log_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"none\.json: Cannot read"):
        read_log(tmp_path / "none.json")


def test_using_them_imports_neither_django_nor_litellm(tmp_path):
    (log := tmp_path / "log.json").write_text(json.dumps(CHAT))
    program = (
        "import json, sys, leanwall\n"
        "blocks = leanwall.from_messages(json.load(open(sys.argv[1])))\n"
        "leanwall.to_request(leanwall.assemble(blocks, leanwall.Policy(mask_after=1)))\n"
        "leanwall.read_log(sys.argv[1])\n"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program, log], text=True).split())
    assert loaded & {"django", "litellm", "tiktoken"} == {"tiktoken"}
