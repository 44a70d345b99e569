"""What real sessions of coding agents hold beyond a plain conversation."""

import pytest

from course.lib.errors import BadInputError
from tests.support.logs import as_lines, kinds_skipped, read, wall_texts


def walls(records):
    return wall_texts(read(as_lines(records)).transcripts[0])


class TestClaudeCode:
    def said(self, uuid, parent, content, **fields):
        message = {"role": "user", "content": content}
        return {"type": "user", "uuid": uuid, "parentUuid": parent, "message": message, **fields}

    def replied(self, uuid, parent, content, id=None, **fields):
        message = {"role": "assistant", "id": id or uuid, "content": content}
        return self.said(uuid, parent, "", **fields) | {"type": "assistant", "message": message}

    def used(self, id):
        return [{"type": "tool_use", "id": id, "name": "Read", "input": {}}]

    def got(self, id, text):
        return [{"type": "tool_result", "tool_use_id": id, "content": text}]

    def test_a_result_between_the_lines_of_one_reply_starts_no_call(self):
        session = [
            self.said("1", None, "Go"),
            self.replied("2", "1", self.used("a"), id="m"),
            self.said("3", "2", self.got("a", "A")),
            self.replied("4", "2", self.used("b"), id="m"),
            self.said("5", "4", self.got("b", "B")),
            self.said("6", "3", "Stop"),
            self.replied("7", "6", "Done"),
        ]
        assert walls(session) == [["Go"], ["Go", "{}", "{}", "A", "B", "Stop"]]

    def test_an_edited_prompt_takes_its_first_version_off_the_wall(self):
        turns = [("1", None, "One"), ("3", "2", "Tow"), ("5", "2", "Two")]
        session = [
            record
            for uuid, parent, text in turns
            for record in (
                self.said(uuid, parent, text),
                self.replied(str(int(uuid) + 1), uuid, "Ok"),
            )
        ]
        assert walls(session)[1:] == [["One", "Ok", "Tow"], ["One", "Ok", "Two"]]

    def test_cleared_results_and_a_preserved_end(self):
        cleared = {"microcompactMetadata": {"compactedToolIds": ["a"]}}
        kept = {"compactMetadata": {"preservedSegment": {"headUuid": "4", "tailUuid": "4"}}}
        session = [
            self.said("1", None, "Go"),
            self.replied("2", "1", self.used("a")),
            self.said("3", "2", self.got("a", "A")),
            {"type": "system", "subtype": "microcompact_boundary", **cleared},
            self.replied("4", "3", "Read it"),
            {"type": "system", "subtype": "compact_boundary", **kept},
            self.said("5", None, "So far", isCompactSummary=True),
            self.said("6", "4", "More"),
            self.replied("7", "6", "Done"),
        ]
        assert walls(session)[1:] == [
            ["Go", "{}", "[Old tool result content cleared]"],
            ["So far", "Read it", "More"],
        ]

    def test_side_chains_are_sub_agents_unless_the_file_is_theirs(self):
        side = [
            self.said("8", None, "Look", isSidechain=True),
            self.replied("9", "8", "Saw", isSidechain=True),
        ]
        log = read(as_lines([self.said("1", None, "Go"), *side, self.replied("2", "1", "Done")]))
        found = [(each.title, wall_texts(each)) for each in log.transcripts]
        assert found == [("log", [["Go"]]), ("log: sub-agent 1", [["Look"]])]
        assert [each.subagent for each in read(as_lines(side)).transcripts] == [""]

    def test_a_repeated_history_and_a_half_written_line_are_named(self):
        session = as_lines([self.said("1", None, "Go"), self.replied("2", "1", "Done")])
        log = read(session * 2 + session[:30])
        assert wall_texts(log.transcripts[0]) == [["Go"]]
        assert kinds_skipped(log) == {"repeated record": 2, "line 5": 1}


class TestCodex:
    def record(self, type, **payload):
        return {"type": type, "payload": payload}

    def said(self, role, text):
        return {
            "type": "response_item",
            "payload": {"type": "message", "role": role, "content": text},
        }

    def event(self, type, **fields):
        return {"type": "event_msg", "payload": {"type": type, **fields}}

    def counted(self, tokens):
        usage = {"input_tokens": tokens}
        return self.event(
            "token_count", info={"last_token_usage": usage, "total_token_usage": usage}
        )

    def turn(self, text):
        return [self.said("user", text), self.said("assistant", "Ok")]

    def test_tokens_that_are_counted_before_their_reply_is_recorded(self):
        (a, b), (c, d) = self.turn("One"), self.turn("Two")
        (run,) = read([a, self.counted(10), b, c, self.counted(20), d]).transcripts
        assert [iteration.reply.prompt_tokens for iteration in run.iterations] == [10, 20]

    def test_a_rollback_and_a_compaction_with_only_a_summary(self):
        rollout = [
            *self.turn("One"),
            *self.turn("Tow"),
            self.event("thread_rolled_back", num_turns=1),
            *self.turn("Two"),
            self.record("compacted", message="So far"),
            self.said("assistant", "Done"),
        ]
        assert walls(rollout)[2:] == [["One", "Ok", "Two"], ["One", "Two", "So far"]]

    def test_its_screen_output_is_refused_with_the_file_to_use(self):
        with pytest.raises(BadInputError, match="rollout file"):
            read([{"type": "thread.started"}])


def test_gemini_cli_lines_amend_and_rewind():
    answer = [{"functionResponse": {"id": "c", "name": "ls", "response": {"output": "a.txt"}}}]
    calls = [{"id": "c", "name": "ls", "result": answer}]
    session = [
        {"sessionId": "s", "projectHash": "p"},
        {"id": "1", "type": "user", "content": "Go"},
        {"id": "2", "type": "gemini", "content": ""},
        {"id": "2", "type": "gemini", "content": "", "toolCalls": calls, "tokens": {"input": 70}},
        {"id": "3", "type": "user", "content": answer},
        {"id": "4", "type": "user", "content": "Oops"},
        {"$rewindTo": "4"},
        {"$set": {"lastUpdated": "now"}},
        {"id": "5", "type": "user", "content": "/stats"},
        {"id": "6", "type": "gemini", "content": "Done"},
    ]
    assert walls(session) == [["Go"], ["Go", "{}", "a.txt"]]
    assert read(session).transcripts[0].tokens_reported == 70


@pytest.mark.parametrize(
    "forgotten",
    [
        {"forgotten_event_ids": [1, 2]},
        {"forgotten_events_start_id": 1, "forgotten_events_end_id": 2},
    ],
)
def test_openhands_puts_a_summary_where_it_forgot(forgotten):
    events = [
        {"source": "user", "action": "message", "args": {"content": "Go"}},
        {"source": "agent", "action": "run", "args": {"command": "ls"}},
        {"source": "agent", "observation": "run", "cause": 1, "content": "a.txt"},
        {"source": "user", "action": "message", "args": {"content": "More"}},
        {"source": "agent", "action": "condensation", "args": forgotten | {"summary": "So far"}},
        {"source": "agent", "action": "message", "args": {"content": "Done"}},
    ]
    history = [event | {"id": id} for id, event in enumerate(events)]
    assert walls([{"instance_id": "x", "history": history}])[-1] == ["Go", "So far", "More"]


def test_atif_compacts_copies_and_delegates():
    inner = {"agent": {"name": "scout"}, "steps": [{"source": "agent", "message": "Saw"}]}
    steps = [
        {"source": "system", "message": "Rules"},
        {"source": "agent", "message": "Copied", "is_copied_context": True},
        {"source": "agent", "message": "One"},
        {
            "source": "system",
            "message": "",
            "extra": {"context_management": {"boundary": "replace"}},
        },
        {"source": "user", "message": "So far"},
        {"source": "agent", "message": "Two"},
    ]
    log = read({"schema_version": "ATIF-v1.7", "steps": steps, "subagent_trajectories": [inner]})
    assert wall_texts(log.transcripts[0]) == [["Rules", "Copied"], ["Rules", "So far"]]
    assert log.transcripts[1].subagent == "scout"


@pytest.mark.parametrize(
    ("call", "fields", "output", "tool"),
    [
        ("```\nopen a.py\n```", {"action": "open a.py\n"}, "1: x", "open"),
        ("```mswea_bash_command\nls\n```", {}, "a.py", "bash"),
        ("```bash\nls\n```", {}, "<returncode>0</returncode>", "bash"),
        ("<function=grep>\n<parameter=for>x</parameter>\n</function>", {}, "a.py", "grep"),
        ("Action: Search\nAction Input: rooms", {}, "Observation: Birch", "Search"),
    ],
)
def test_a_call_in_words_is_a_call_and_is_sent_again_as_words(call, fields, output, tool):
    reply = {"role": "assistant", "content": f"I look.\n\n{call}"}
    sent = [{"role": "user", "content": "Go"}, reply, {"role": "user", "content": output}]
    (run,) = read(
        [sent[0], reply | fields, sent[2], {"role": "assistant", "content": "Done"}]
    ).transcripts
    assert [(b.kind, b.tool) for b in run.blocks[2:4]] == [("call", tool), ("result", tool)]
    assert run.iterations[1].request.messages == sent


def test_code_in_an_ordinary_reply_is_no_call():
    replies = ["Run this:\n```bash\nls\n```", "Qwen writes <tool_call>{}</tool_call> for a call."]
    for reply in replies:
        chat = [{"role": "assistant", "content": reply}, {"role": "user", "content": "Thanks"}]
        assert [block.kind for block in read(chat).transcripts[0].blocks] == ["assistant", "user"]
