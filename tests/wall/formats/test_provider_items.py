"""The items and parts of providers' APIs that are not plain messages."""

from typing import get_args

import pytest
from openai.types.responses import ResponseItem, ResponseOutputItem

from tests.support.logs import gemini, kinds_skipped, random_run, read, responses, wall_texts

ASK = {"role": "user", "content": "Go"}


def item_types():
    items = get_args(get_args(ResponseItem)[0]) + get_args(get_args(ResponseOutputItem)[0])
    return sorted({get_args(item.model_fields["type"].annotation)[0] for item in items})


@pytest.mark.parametrize("type", item_types())
def test_every_responses_item_that_openai_defines_is_read_or_named(type):
    log = read([ASK, {"type": type, "tools": [{"name": "n"}], "current_time": "noon"}])
    assert len(log.transcripts[0].blocks) > 1 or log.skipped


@pytest.mark.parametrize(
    "item",
    [
        {"type": "mcp_call", "name": "find", "arguments": "{}", "output": "Birch"},
        {"type": "mcp_list_tools", "tools": [{"name": "find", "description": "Birch"}]},
        {"type": "file_search_call", "queries": ["rooms"], "results": [{"text": "Birch"}]},
        {
            "type": "code_interpreter_call",
            "code": "x",
            "outputs": [{"type": "logs", "logs": "Birch"}],
        },
        {"type": "shell_call_output", "output": [{"stdout": "Birch", "stderr": ""}]},
        {"role": "assistant", "tool_calls": [{"custom": {"name": "book", "input": "Birch"}}]},
        {
            "role": "user",
            "content": [{"type": "document", "source": {"type": "text", "data": "Birch"}}],
        },
        {"role": "assistant", "content": [{"type": "compaction", "content": "Birch"}]},
    ],
    ids=lambda item: str(item)[:40],
)
def test_the_text_of_an_item_is_kept(item):
    assert "Birch" in "".join(block.text for block in read([ASK, item]).transcripts[0].blocks)


def test_a_provider_s_compaction_ends_the_history():
    reply = {"role": "assistant", "content": "Ok"}
    (run,) = read([ASK, reply, {"type": "compaction", "encrypted_content": "x"}, reply]).transcripts
    assert wall_texts(run) == [["Go"], ["[compaction]"]]


@pytest.mark.parametrize("seed", range(4))
def test_a_page_of_items_may_be_newest_first(seed):
    items = responses(random_run(seed, steps=2))
    assert read({"object": "list", "data": items[::-1]}).transcripts == read(items).transcripts


def test_a_page_whose_order_cannot_be_told_says_so():
    page = {"object": "list", "data": [ASK, {"role": "assistant", "content": "Ok"}, ASK]}
    assert kinds_skipped(read(page)) == {"the order of the list": 1}


def test_words_under_an_unknown_key_are_named():
    assert kinds_skipped(read([ASK, {"role": "assistant", "msg": "Ok"}])) == {'"msg" field': 1}


def test_pydantic_ai_s_instructions_are_on_each_wall_once():
    def turn(instructions):
        parts = [{"part_kind": "user-prompt", "content": "Go"}]
        request = {"kind": "request", "instructions": instructions, "parts": parts}
        return [request, {"kind": "response", "parts": [{"part_kind": "text", "content": "Ok"}]}]

    (run,) = read([*turn("Old"), *turn("Old"), *turn("New")]).transcripts
    assert [wall[:2] for wall in wall_texts(run)] == [["Old", "Go"], ["Old", "Go"], ["New", "Go"]]


def test_gemini_s_response_holds_the_turns_that_its_client_ran():
    *history, last = gemini(random_run(1, steps=3))
    response = {"candidates": [{"content": last}], "automatic_function_calling_history": history}
    assert read(response) == read([*history, last])


def test_steps_that_each_repeat_the_earlier_replies_are_one_conversation():
    first, result, second = (
        {"role": role, "content": text}
        for role, text in (("assistant", "a"), ("tool", "r"), ("assistant", "b"))
    )
    log = read([{"response": {"messages": each}} for each in ([first], [first, result, second])])
    assert list(map(wall_texts, log.transcripts)) == [[[], ["a", "r"]]]
    assert "request" in kinds_skipped(log)


def test_messages_under_an_unknown_key_are_named():
    log = read({"messages": [ASK], "rejected": [{"role": "assistant", "content": "No."}]})
    assert kinds_skipped(log) == {'"rejected" field': 1}


def test_a_message_from_another_codex_agent_is_on_the_wall():
    said = {"author": "/root/scout", "content": "Found it."}
    sealed = {"type": "agent_message", "content": [{"type": "encrypted_content"}]}
    records = [
        {"type": "inter_agent_communication", "payload": said},
        {"type": "response_item", "payload": sealed},
    ]
    log = read(records)
    assert wall_texts(log.transcripts[0]) == [["Found it.", "[encrypted]"]]
    assert "encrypted" in log.skipped[0].reason
