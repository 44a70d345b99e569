"""The cockpit of a person's own log: its diagnosis, what the log lacks, and long walls."""

import html
import json
import re
from dataclasses import replace

import pytest

from course.cockpit import recent
from course.cockpit.instruments import Instruments
from course.cockpit.models import StoredTranscript
from course.cockpit.picture import MAX_BRICKS
from course.cockpit.templatetags.cockpit import mark_needed
from course.wall.blocks import Omission
from course.wall.formats.builder import COMPACTED
from course.wall.meter import Mark
from course.wall.policy import Policy
from course.wall.transcript import Skipped
from tests.support.agent_logs import DROWNED, call_by_call, conversation, transcript_of, words

LONG = conversation([("read", f"File {n}. {words('rain', 30)}") for n in range(300)])


@pytest.fixture
def open_log(client, student):
    def store(*transcripts):
        rows = StoredTranscript.of_log(transcripts, owner=student, private=True)
        return StoredTranscript.objects.bulk_create(rows)[0].get_absolute_url()

    return store


def said(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page.text)).split())


def test_a_log_opens_on_its_diagnosis_and_a_finding_leads_to_its_block(client, student):
    address = client.post("/lab/import/", {"text": json.dumps(DROWNED)}).url
    page = client.get(address)
    assert "mask_repeats: true saves 20,888 tokens (33%): $0.0298 with a cache" in said(page)
    assert page.text.index("Heaviest blocks") < page.text.index('id="instruments"')
    link = html.unescape(re.search(r'href="([^"]*)#shown">1 result repeated', page.text)[1])
    assert re.search(r'<details open\s+id="shown">.*?rain', client.get(address + link).text, re.S)


def test_the_offered_policy_downloads_as_a_file_that_loads(client, open_log, instructor, tmp_path):
    address = open_log(transcript_of(DROWNED))
    (tmp_path / "policy.yaml").write_bytes(client.get(f"{address}policy.yaml").content)
    policy = Policy.load(tmp_path / "policy.yaml")
    assert set(policy.hide_tools) == {"deploy", "email"}
    assert policy.rules == client.get(address).context["panel"].diagnosis.prescription.policy.rules
    client.force_login(instructor)
    assert client.get(f"{address}policy.yaml").status_code == 404


@pytest.mark.parametrize("name", ["mine", "<b>x", "~nobody/x", "a/" * 500])
def test_an_unknown_price_stays_unknown_until_a_known_model_is_named(client, open_log, name):
    address = open_log(transcript_of(DROWNED | {"model": name}))
    for page in (client.get(address), client.get(address, {"model": name})):
        assert "Money is unknown" in page.text
        assert "$" not in said(page)
        assert "<b>x" not in page.text
    assert "At the list price of gpt-4o" in client.get(address, {"model": " gpt-4o "}).text


@pytest.mark.parametrize("name", ["openai:gpt-4o", "GPT-4o", "models/gemini-2.5-pro"])
def test_a_model_is_priced_as_frameworks_spell_it(client, open_log, name):
    page = client.get(open_log(transcript_of(DROWNED | {"model": name})))
    assert f"At the list price of {name}" in page.text


def test_what_the_log_lacks_skips_and_compacts_is_drawn(client, open_log):
    log = transcript_of(call_by_call(DROWNED, usage=lambda number: {"prompt_tokens": 20_000}))
    first, second, *rest = log.iterations
    wall = replace(second.wall, left_out=(Omission(log.blocks[0], COMPACTED),))
    iterations = (first, replace(second, wall=wall), *rest)
    skipped = (Skipped("<i>image", "not text", 2),)
    page = client.get(
        open_log(replace(log, iterations=iterations, skipped=skipped)), {"iteration": 2}
    )
    for expected in (
        f"reported 200,000 input tokens, and we count {log.tokens_read:,}",
        f"{20_000 - wall.tokens:,} reported, but not in the log",
        "1 compaction, before iteration 2",
        "compacted its history just before this call",
        "<i>image (2): not text",
    ):
        assert expected in said(page)


def test_a_sub_agent_is_linked_counted_apart_and_deleted_with_its_log(client, open_log):
    main = transcript_of(DROWNED)
    helper = replace(transcript_of(conversation([])), title="The scout", subagent="scout")
    address = open_log(main, helper, main)
    page = client.get(address)
    assert f"It read {main.tokens_read:,} tokens in 10 calls" in said(page)
    own = client.get(re.search(r'href="([^"]*)">The scout', page.text)[1])
    assert f'href="{address}">Back to the main conversation' in own.text
    client.post(f"{address}delete/")
    assert StoredTranscript.objects.count() == 1


def test_a_long_wall_is_listed_in_pages_that_hold_every_block_once(client, open_log):
    address = open_log(transcript_of(LONG)) + "?iteration=301"
    step = {"HX-Target": "instruments"}
    pages = [client.get(f"{address}&page={number}", headers=step) for number in (1, 2, 3, 4)]
    places = [row.place for page in pages for row in page.context["instruments"].blocks.rows]
    assert places == list(range(602))
    assert "Heaviest blocks" not in pages[0].text


def test_small_blocks_share_bricks_and_a_mark_among_them_is_still_drawn():
    transcript = transcript_of(conversation([("read", f"File {n}.") for n in range(500)]))
    key = transcript.blocks[701].key
    instruments = Instruments(transcript, 501, can_fetch=True, marks=(Mark(key, "cause", (5, 8)),))
    assert len(instruments.picture.bricks) < MAX_BRICKS + 20
    assert instruments.picture.marks == {"cause": "a cause"}
    (row,) = (row for row in instruments.blocks.rows if row.is_open)
    assert mark_needed(row.metered.spans) == 'File <mark class="cause" title="a cause">349</mark>.'


def test_a_log_kept_in_memory_shows_new_marks_and_is_still_private(
    client, open_log, other_student, monkeypatch
):
    monkeypatch.setattr(recent, "SMALLEST_KEPT", 0)
    transcript = transcript_of(DROWNED)
    address = open_log(transcript)

    def instruments():
        return client.get(address).context["instruments"]

    assert instruments().transcript is instruments().transcript
    for block in transcript.blocks[:2]:
        client.post(f"{address}mark/", {"needed": block.id})
        assert [need.block for need in instruments().iteration.needs] == [block.id]
    client.force_login(other_student)
    assert client.get(address).status_code == 404
