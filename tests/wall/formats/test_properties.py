"""What holds for every format, on seeded random runs."""

import json
from random import Random

import pytest

from course.lib.errors import BadInputError
from course.wall.transcript import Transcript
from tests.support.logs import WRITERS, as_lines, random_run, read, texts_of

every_format = pytest.mark.parametrize("write", WRITERS, ids=lambda write: write.__name__)
SEEDS = 12
STRANGERS = (
    {"type": "novelty", "caption": "Unheard of."},
    {"type": "novelty", "text": "Unheard of."},
    {"novelty": {"text": "Unheard of."}},
    "Unheard of.",
)
EXTRAS = {
    "document": lambda text: {"source": {"type": "text", "data": text}},
    "search_result": lambda text: {"content": [{"type": "text", "text": text}]},
    "resource": lambda text: {"resource": {"text": text}},
    "refusal": lambda text: {"refusal": text},
    "thinking": lambda text: {"thinking": text},
    "novelty": lambda text: {"caption": text},
}
"""The fields of a part of each kind, around its text."""
JUNK = (None, True, -1, 1e400, "", "\ud83d", "user", "[", [], [[]], [None], {}, {"type": []})


def places_in(value):
    """Yield every container, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def all_text(log):
    return "\n".join(block.text for each in log.transcripts for block in each.blocks)


@every_format
def test_every_text_becomes_one_block_and_every_wall_holds_what_came_before(write):
    for seed in range(4):
        run = random_run(seed, steps=5)
        log = read(as_lines(write(run)))
        (transcript,) = log.transcripts
        assert (log.format, log.skipped) == (WRITERS[write], [])
        assert [all_text(log).count(text) for text in texts_of(run)] == [1] * len(texts_of(run))
        by_id = {block.id: block for block in transcript.blocks}
        answers = {b.text: by_id[b.parent].text for b in transcript.blocks if b.kind == "result"}
        assert all(use.arguments["path"] in answers[use.output] for s in run for use in s.uses)
        for number, (iteration, step) in enumerate(zip(transcript.iterations, run, strict=True)):
            before = {*texts_of(run[:number]), step.prompt} - {""}
            assert {text for text in texts_of(run) if text in iteration.wall.text} == before
        assert Transcript.from_json(transcript.to_json()) == transcript


@every_format
def test_an_unknown_item_among_the_messages_is_read_named_or_refused(write):
    for seed in range(SEEDS):
        random, records = Random(seed), json.loads(json.dumps(write(random_run(seed, steps=2))))
        lists = [c for c, key in places_in(records) if key == 0 and "mark" in json.dumps(c)]
        chosen = random.choice([each for each in lists if "key" not in each[0]])  # No attributes.
        chosen.insert(random.randrange(len(chosen) + 1), random.choice(STRANGERS))
        try:
            log = read(as_lines(records))
        except BadInputError:
            continue
        assert "Unheard of." in all_text(log) or log.skipped, (seed, chosen)


@every_format
def test_a_value_of_the_wrong_type_never_crashes_a_reader(write):
    for seed in range(SEEDS):
        random, records = Random(seed), json.loads(json.dumps(write(random_run(seed, steps=2))))
        for container, key in random.sample(list(places_in(records)), 2):
            container[key] = random.choice(JUNK)
        try:
            stored = [each.to_json() for each in read(as_lines(records)).transcripts]
        except BadInputError as refusal:
            assert "\n" not in str(refusal)
        else:
            assert json.dumps(stored, ensure_ascii=False, allow_nan=False).encode()


@every_format
def test_text_that_is_added_to_any_message_is_in_a_block_or_its_kind_is_named(write):
    for seed in range(SEEDS):
        random, records = Random(seed), json.loads(json.dumps(write(random_run(seed, steps=2))))
        contents = [c[key] for c, key in places_in(records) if key in ("content", "parts")]
        lists = [each for each in contents if isinstance(each, list)]
        added = random.sample(sorted(EXTRAS), 3) if lists else []
        for kind in added:
            random.choice(lists).append({"type": kind, **EXTRAS[kind](f"Words of {kind}.")})
        log = read(as_lines(records))
        named = " ".join(each.what for each in log.skipped)
        for kind in added:
            # Inspect holds each message twice, and names a copy that no call was sent.
            names = (kind, kind.replace("thinking", "reasoning"), "message of the final history")
            is_named = any(name in named for name in names)
            assert f"Words of {kind}." in all_text(log) or is_named, (seed, kind, named)
