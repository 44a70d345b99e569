"""Logs that record each call's true wall: lines of calls, spans and Inspect's events."""

import gzip
import json
from io import BytesIO

import pytest

from course.lib.errors import BadInputError
from course.wall.formats import documents
from course.wall.formats.archives import zipfile, zstd
from tests.support import logs
from tests.support.logs import as_lines, kinds_skipped, random_run, read, span, wall_texts


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def line(*texts):
    *history, reply = chat(*texts)
    return {"request": {"messages": history}, "response": {"choices": [{"message": reply}]}}


def runs(records):
    return list(map(wall_texts, read(records).transcripts))


def test_interleaved_runs_are_parted_and_a_rerun_starts_another():
    lines = [line("A", "a"), line("B", "b"), line("A", "a", "2", "z"), line("B", "b", "2", "z")]
    first, second = [["A"], ["A", "a", "2"]], [["B"], ["B", "b", "2"]]
    assert runs([*lines, line("A", "a")]) == [first, second, [["A"]]]


def test_a_trimmed_history_stays_in_its_run_and_shows_what_left():
    lines = [line("A", "a"), line("A", "a", "2", "b"), line("2", "b", "3", "c")]
    (run,) = read(lines).transcripts
    assert [each.block.text for each in run.iterations[2].wall.left_out] == ["A", "a"]
    assert len(run.blocks) == 6


def test_calls_that_are_listed_newest_first_are_turned():
    assert runs([line("A", "a", "2", "b"), line("A", "a")]) == [[["A"], ["A", "a", "2"]]]


def test_a_streamed_reply_is_named_and_taken_from_the_next_request():
    log = read([line("A", "a") | {"response": "data: {}\n\n"}, line("A", "a", "2", "b")])
    (run,) = log.transcripts
    assert [block.text for block in run.decided(run.iterations[0])] == ["a"]
    assert kinds_skipped(log) == {"response": 1}


def test_a_call_that_names_the_previous_response_has_its_history():
    def call(id, text, **request):
        output = [{"type": "message", "role": "assistant", "content": id}]
        return {"request": {"input": text, **request}, "response": {"id": id, "output": output}}

    lines = [
        call("r1", "A", instructions="Old"),
        call("r2", "B", instructions="New", previous_response_id="r1"),
    ]
    assert runs(lines) == [[["Old", "A"], ["New", "A", "r1", "B"]]]


def test_saved_states_of_one_conversation_are_one():
    log = read([{"values": {"messages": chat(*"AaBb"[:length])}} for length in (4, 3, 2, 1)])
    assert list(map(wall_texts, log.transcripts)) == [[["A"], ["A", "a", "B"]]]
    assert kinds_skipped(log) == {"earlier state of a conversation": 3}


def model_span(id, parent, *texts, **more):
    *history, reply = chat(*texts)
    sides = {"gen_ai__input__messages": history, "gen_ai__output__messages": [reply]}
    return span(id, "chat", parent, **sides, **more)


def test_an_agent_inside_a_tool_s_span_is_a_sub_agent():
    spans = [
        model_span(2, 1, "A", "a", gen_ai__usage__input_tokens=50),
        model_span(10, 4, "Look", "Saw"),
        span(4, "invoke_agent", 3, gen_ai__agent__name="scout"),
        span(3, "execute_tool", 1),
        model_span(11, 1, "A", "a", "2", "b"),
        span(1, "invoke_agent"),
    ]
    main, scout = read({"spans": spans}).transcripts
    assert (len(main.iterations), main.tokens_reported, scout.subagent) == (2, 50, "scout")


def test_calls_with_a_trace_each_are_one_run():
    spans = [
        model_span(1, "", "A", "a", trace="x"),
        model_span(2, "", "A", "a", "2", "b", trace="y"),
    ]
    assert runs(spans) == [[["A"], ["A", "a", "2"]]]


def test_a_span_with_only_the_new_messages_adds_to_the_wall():
    new = {"gen_ai__input__messages": [{"role": "tool", "content": "R"}], "gen_ai__output": "b"}
    assert runs([model_span(1, 0, "A", "a"), span(2, "chat", 0, **new)]) == [
        [["A"], ["A", "a", "R"]]
    ]


@pytest.mark.parametrize(
    "attributes",
    [
        {
            "openinference.span.kind": "LLM",
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.content": "A",
            "llm.output_messages.0.message.role": "assistant",
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "ls",
            "llm.token_count.prompt": 50,
        },
        {
            "gen_ai.prompt.0.role": "user",
            "gen_ai.prompt.0.content": "A",
            "gen_ai.completion.0.tool_calls.0.name": "ls",
            "gen_ai.usage.prompt_tokens": 50,
        },
        {
            "ai.operationId": "ai.generateText.doGenerate",
            "ai.prompt.messages": json.dumps(chat("A")),
            "ai.response.toolCalls": '[{"toolCallId": "c", "toolName": "ls", "input": "{}"}]',
            "ai.usage.promptTokens": 50,
        },
    ],
    ids=["OpenInference", "OpenLLMetry", "AI SDK"],
)
def test_other_emitters_attributes(attributes):
    (run,) = read({"start_time": 1, "attributes": attributes}).transcripts
    assert (wall_texts(run), run.blocks[1].tool, run.tokens_reported) == ([["A"]], "ls", 50)


def test_spans_with_no_content_say_how_to_record_it():
    with pytest.raises(BadInputError, match="CAPTURE_MESSAGE_CONTENT"):
        read([span(1, "chat", gen_ai__usage__input_tokens=50)])


def test_inspect_keeps_scorers_and_sub_agents_out_and_adds_cached_tokens():
    def called(span_id, *texts):
        *history, reply = chat(*texts)
        usage = {"input_tokens": 5, "input_tokens_cache_read": 100, "total_tokens": 105}
        output = {"choices": [{"message": reply}], "usage": usage}
        return {"event": "model", "span_id": span_id, "input": history, "output": output}

    events = [
        {"event": "span_begin", "id": "t", "type": "tool", "name": "scout"},
        {"event": "span_begin", "id": "s", "type": "scorer"},
        called(None, "attachment://k", "a"),
        called("t", "Look", "Saw"),
        called("s", "Grade", "C"),
    ]
    sample = {"id": 1, "epoch": 1, "messages": chat("A", "a"), "attachments": {"k": "A"}}
    log = read(sample | {"events": events})
    main, scout = log.transcripts
    assert (wall_texts(main), main.tokens_reported, scout.subagent) == ([["A"]], 105, "scout")
    assert kinds_skipped(log) == {"scorer's model call": 1}


def zipped(data, name="samples/1_epoch_1.json"):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("pack", [zipped, gzip.compress, zstd.compress])
def test_a_packed_log_is_read_within_the_limit_on_its_unpacked_size(pack, monkeypatch):
    data = as_lines(logs.inspect_log(random_run(1, steps=3))[0]["samples"])
    assert read(pack(data)) == read(data)
    with pytest.raises(BadInputError, match="archive is damaged"):
        read(pack(data)[:-30])
    monkeypatch.setattr(documents, "MAX_BYTES", len(data) - 1)
    with pytest.raises(BadInputError, match="over the limit"):
        read(pack(data))


def test_another_kind_of_archive_is_refused():
    with pytest.raises(BadInputError, match="so it is not a log"):
        read(zipped(b"<xml/>", "xl/workbook.xml"))


def test_an_archive_keeps_its_conversations_apart_and_names_its_other_files():
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("runs/1.jsonl", as_lines(chat("A", "a")))
        archive.writestr("runs/2.jsonl", as_lines(chat("B", "b")))
        archive.writestr("runs/notes.txt", "Words")
        archive.writestr("__MACOSX/runs/._1.jsonl", b"\0")
    log = read(file.getvalue())
    assert list(map(wall_texts, log.transcripts)) == [[["A"]], [["B"]]]
    assert kinds_skipped(log) == {"runs/notes.txt": 1}


def test_inspect_s_pooled_walls_may_grow_be_trimmed_or_lose_the_reply():
    pool = chat("A", "a", "B", "b", "C", "c", "D")

    def called(reply, *ranges):
        output = {"choices": [{"message": {"role": "assistant", "content": reply}}]}
        return {"event": "model", "input_refs": ranges, "output": output}

    def sample(*events):
        pooled = {"events": events, "events_data": {"messages": pool}}
        return {"id": 1, "epoch": 1, "messages": [], **pooled}

    calls = [
        called("a", [0, 1]),
        called("b", [0, 3]),
        called("discarded", [0, 1], [3, 5]),
        called("d", [0, 1], [3, 5], [5, 7]),
    ]
    walls = ["".join(wall) for wall in wall_texts(read(sample(*calls)).transcripts[0])]
    assert walls == ["A", "AaB", "AbC", "AbCcD"]
    with pytest.raises(BadInputError, match="messages that the log does not hold"):
        read(sample(called("a", [0, 9])))


def test_a_span_whose_messages_were_cut_short_says_so():
    log = read([span(1, "chat", gen_ai__input__messages='[{"role": "user", "parts": [{"ty')])
    assert "roles of a span's messages" in kinds_skipped(log)
