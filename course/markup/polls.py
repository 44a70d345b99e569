"""The `poll` block: a question with options, or a wall for the room to sort."""

from course.lib.errors import BadInputError
from course.markup.exercises import WorldOptions, split_choices, world_of
from course.markup.lesson import Poll
from course.markup.raw_block import RawBlock

MAX_OPTIONS = 6


class PollOptions(WorldOptions):
    id: str = ""


def poll(block: RawBlock) -> Poll:
    options = block.options(PollOptions)
    prompt, choices = split_choices(block)
    id, title, body = block.claim(options.id), block.title or "Poll", prompt.body()
    block.source.polls.append(id)
    if options.scenario and not choices:
        return Poll(id, title, body, world=world_of(block, options, to_sort=True))
    if not 2 <= len(choices) <= MAX_OPTIONS:
        raise BadInputError(
            f'A poll needs 2 to {MAX_OPTIONS} options, like "- [ ] text", or a "scenario:" to sort.'
        )
    return Poll(id, title, body, choices)
