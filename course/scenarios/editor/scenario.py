"""The two agents, the editor's one tool, and what each step needs."""

from collections.abc import Iterator, Sequence

from course.agent.scenario import Agent, Dial, Scenario, Step, Tool, ToolError
from course.scenarios.editor import checker
from course.scenarios.editor.stories import STORIES
from course.scenarios.editor.world import (
    Edit,
    World,
    documents,
    heading_of,
    make_world,
    paragraphs_of,
    target_of,
)
from course.wall.blocks import Block
from course.wall.policy import Policy
from course.wall.transcript import Need


def surround_with_tag(world: World, element_id: str, text: str, tag: str, color: str) -> str:
    paragraph = paragraphs_of(world).get(element_id)
    if paragraph is None:  # Suggesting an id would leak what a plain wall leaves out.
        raise ToolError(f'element_id: no paragraph has the id "{element_id}".')
    text = text.strip("*") or text  # Models copy a name with its Markdown from the brief.
    start = paragraph["text"].find(text)
    if start < 0:
        raise ToolError(f'text: "{text}" does not occur in {element_id}.')
    shade = "" if color == "none" else color
    paragraph["edits"].append(Edit(start=start, end=start + len(text), tag=tag, color=shade))
    return f'Done: "{text}" in {element_id}.'


SURROUND = Tool(
    "surround_with_tag",
    "Wrap one word in a tag, with a colour. `element_id` is the id of the paragraph that holds "
    'it, and `text` is that word alone. Example: {"element_id": "p7", "text": "lantern", '
    '"tag": "i", "color": "red"}',
    {
        "element_id": {"type": "string"},
        "text": {"type": "string", "minLength": 1},
        "tag": {"type": "string", "enum": ["b", "strong", "i", "span"]},
        "color": {"type": "string", "enum": ["blue", "red", "green", "none"]},
    },
    surround_with_tag,
    edits=True,
    advice="Wrap a name that is not done yet, or say that all are done.",
    choices=lambda world: {"element_id": list(paragraphs_of(world))},
)
PLANNER = Agent(
    "planner",
    "You plan edits, and an editor makes them. Reply only with a brief for the editor, in this "
    'form: "Make the names <first person> and <second person> bold and blue."',
    advice="Tell the editor the names of the people in that chapter.",
)
EDITOR = Agent(
    "editor",
    "You edit documents, with one call for each name. When all are done, or if you cannot do it, "
    "say so.",
    (SURROUND,),
)


def task(world: World) -> str:
    story, chapter = target_of(world)
    return (
        f'In "{story["title"]}", chapter {chapter["number"]} ("{chapter["heading"]}"), make the '
        "character names bold and blue."
    )


def needs(world: World, agent: str, blocks: Sequence[Block]) -> Iterator[Need]:
    """Both agents need the chapter. The editor also needs the ids of unfinished paragraphs."""
    story, chapter = target_of(world)
    yield Need("The chapter's heading", chapter["id"], (heading_of(story, chapter),))
    for paragraph in chapter["paragraphs"]:
        yield Need(f"The text of {paragraph['id']}", chapter["id"], (paragraph["text"],))
    if agent == EDITOR.name:
        for paragraph, name in checker.unformatted_names(world):
            label = f"The element id of the paragraph with {name}"
            yield Need(label, chapter["id"], (f'<p id="{paragraph["id"]}">',))


def walkthrough(world: World, formulation: str) -> Iterator[Step]:
    marks = checker.names_to_mark(world)
    yield f"Make {' and '.join(name for _, name in marks)} bold and blue."
    for paragraph, name in marks:
        arguments = {"element_id": paragraph["id"], "text": name, "tag": "b", "color": "blue"}
        yield SURROUND.name, dict(arguments)


WALLS = (
    Policy(name="crowded", text="enhanced"),
    Policy(name="lean", documents=1, chapters=1),
    Policy(name="lean-plain", documents=1, chapters=1, text="plain"),
    Policy(name="lean-advised", documents=1, chapters=1, advice=True),
    Policy(name="frozen-plain", text="plain", frozen=True),
    Policy(name="frozen-enhanced", text="enhanced", frozen=True),
)

SCENARIO = Scenario(
    name="editor",
    title="Format the names",
    make_world=make_world,
    task=task,
    formulations={"default": (PLANNER, EDITOR)},
    material=documents,
    check=checker.check,
    needs=needs,
    walkthrough=walkthrough,
    exhibit=checker.before_and_after,
    walls={policy.name: policy for policy in WALLS},
    dials={"stories": Dial("Stories loaded", 1, len(STORIES), 3)},
)
