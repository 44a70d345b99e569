from pathlib import Path

from course.markup.lesson import Module
from course.markup.parse import parse_lesson
from course.markup.source import Source
from course.talk.deck import deck

LESSON = """# Walls

```conversation id=small
user {tokens=100}: a
note: It is not on the wall.
<!-- slide: break -->
assistant {tokens=40 missing="the date"}: b
```

```conversation beside=small
user {tokens=1400}: c
```
"""


def walls():
    lesson = parse_lesson(LESSON, Source(Path("a.md"), Path()), Module())
    return [wall for _, wall in deck(lesson, 1)["slides"] if wall]


def test_each_turn_adds_its_block_and_the_next_slide_keeps_it():
    first, second, _ = walls()
    assert [[block.step for block in wall.blocks] for wall in (first, second)] == [[2], [0, 4]]
    tallies = [(t.step, t.measure.tokens, t.missing) for t in (*first.tallies, *second.tallies)]
    assert tallies == [(2, 100, ""), (3, 100, ""), (4, 140, "the date")]


def test_a_pair_shares_the_scale_of_the_larger():
    small, _, large = walls()
    assert [len(wall.blocks[0].bricks) for wall in (small, large)] == [1, 14]
    assert (small.is_scaled_down, large.is_scaled_down) == (True, False)
