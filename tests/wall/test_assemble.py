import pytest

from leanwall import Block, BudgetError, Policy, assemble


def words(text):
    return len(text.split())


def story(id, *chapters, **options):
    yield Block(id, "document", id, enhanced=f'<h1 id="{id}">{id}</h1>', **options)
    for n, text in enumerate(chapters, 1):
        yield Block(f"{id}{n}", "document", text, enhanced=f'<p id="{id}{n}">{text}</p>', parent=id)


def exchange(n, size=30, tool="look"):
    yield Block(f"call{n}", "call", "{}", tool=tool)
    yield Block(f"result{n}", "result", "fact " * size, parent=f"call{n}", tool=tool, brief="short")


TASK = Block("task", "user", "Fix the storm chapter")
LIBRARY = [
    *story("sea", "calm water " * 20, "a storm at night " * 10),
    *story("farm", "apples " * 40),
]
HISTORY = [TASK, *exchange(1), *exchange(2), *exchange(3, tool="count")]


def build(blocks, policy, **options):
    return assemble(blocks, policy, task=TASK.text, count=words, **options)


def shown(wall):
    return {p.block.id: p.rendering for p in wall.placements}


@pytest.mark.parametrize(("edits", "rendering"), [(True, "enhanced"), (False, "plain")])
def test_an_editor_gets_ids_and_a_reader_does_not(edits, rendering):
    assert set(shown(build(LIBRARY, Policy(), edits=edits)).values()) == {rendering}


def test_with_no_enhanced_text_it_falls_back_and_says_so():
    (placement,) = build([Block("a", "document", "text")], Policy(), edits=True).placements
    assert placement.rendering == "plain"
    assert "no enhanced text" in placement.reason


def test_the_relevant_chapter_of_the_relevant_document_is_chosen_and_all_have_reasons():
    wall = build(LIBRARY, Policy(documents=1, chapters=1))
    assert list(shown(wall)) == ["sea", "sea2"]
    assert {o.block.id: o.reason for o in wall.left_out} == {
        "sea1": "ranks 2 of 2 chapters for this task",
        "farm": "ranks 2 of 2 documents for this task",
        "farm1": "its document ranks 2 of 2 documents for this task",
    }


def test_a_summary_is_asked_for_and_used_once_it_is_handed_in():
    policy = Policy(documents=1, other_documents="summary")
    assert build(LIBRARY, policy).wants_summaries == ("farm",)
    wall = build(LIBRARY, policy, summaries={"farm": "About apples."})
    assert (shown(wall)["farm"], wall.wants_summaries) == ("summary", ())
    assert "farm1" not in shown(wall)


@pytest.mark.parametrize(("kind", "rule"), [("fragment", "fragments"), ("tool", "tools")])
def test_fragments_and_tools_are_chosen_by_relevance_too(kind, rule):
    blocks = [Block("a", kind, "press apples"), Block("b", kind, "edit a storm_chapter")]
    assert list(shown(build(blocks, Policy(**{rule: 1})))) == ["b"]


def test_old_results_are_masked_unless_pinned():
    renderings = shown(build(HISTORY, Policy(mask_after=1, pin=["result1"])))
    assert [renderings[f"result{n}"] for n in (1, 2, 3)] == ["plain", "masked", "plain"]


def test_keeping_the_last_drops_whole_exchanges():
    assert list(shown(build(HISTORY, Policy(keep_last=1)))) == ["task", "call3", "result3"]


def test_a_result_that_is_never_admitted_leaves_its_call_an_answer():
    renderings = shown(build(HISTORY, Policy(never=["count"])))
    assert (renderings["call3"], renderings["result3"]) == ("plain", "masked")


@pytest.mark.parametrize(("rule", "copies"), [("repeat_last", 2), ("place_last", 1)])
def test_a_block_can_be_repeated_or_moved_last(rule, copies):
    ids = [p.block.id for p in build(HISTORY, Policy(**{rule: ["task"]})).placements]
    assert (ids[-1], ids.count("task")) == ("task", copies)


def test_the_least_relevant_is_compressed_then_truncated_then_omitted():
    blocks = [TASK, *LIBRARY[:3], Block("farm", "document", "apples " * 100, summary="fruit " * 50)]
    full = build(blocks, Policy()).tokens

    def farm_when(short_by):
        wall = build(blocks, Policy(budget=full - short_by))
        assert shown(wall)["sea2"] == "plain"
        return next(x.reason for x in (*wall.placements, *wall.left_out) if x.block.id == "farm")

    assert farm_when(10) == "summary only: budget"
    assert farm_when(70).startswith("first 5")
    assert farm_when(95) == "omitted: budget"


def test_room_is_reserved_for_the_reply_and_tokens_are_counted_by_section():
    wall = build([*LIBRARY, *HISTORY], Policy(budget=200, reserve=80))
    assert 60 < wall.tokens <= 120
    assert wall.tokens_by_section["documents"] + wall.tokens_by_section["history"] == wall.tokens


def test_pinned_blocks_that_cannot_fit_are_said_to_be_the_cause():
    with pytest.raises(BudgetError, match="pinned blocks alone take 4 tokens"):
        build(HISTORY, Policy(budget=3))


@pytest.mark.parametrize(
    ("frozen", "expected"), [(True, {"sea2": "plain"}), (False, {"farm1": "enhanced"})]
)
def test_a_frozen_policy_gives_the_second_agent_the_firsts_documents(frozen, expected):
    policy = Policy(documents=1, chapters=1, frozen=frozen)
    second = assemble(LIBRARY, policy, task="apples", edits=True, first_wall=build(LIBRARY, policy))
    assert expected.items() <= shown(second).items()
