"""Convert a transcript's walls to and from compact JSON.

Whole walls would take space quadratic in the length of a run. So a packed wall refers to blocks by
id, and `carried` counts the leading placements that it shares with the previous wall.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from course.wall.blocks import Block, Omission, Placement, Wall
from course.wall.prefix import Prefix, SharedList, shared_start
from course.wall.wire import Json


def pack_walls(walls: Iterable[Wall]) -> Iterator[Json]:
    before: Sequence[Placement] = ()
    for wall in walls:
        carried = shared_start(before, wall.placements)
        yield {
            "carried": carried,
            "placements": [_pack(placement) for placement in wall.placements[carried:]],
            "left_out": [_pack(omission) for omission in wall.left_out],
        }
        before = wall.placements


def unpack_walls(packed: Iterable[Json], blocks: Sequence[Block]) -> Iterator[Wall]:
    by_id = {block.id: block for block in blocks}
    placed = SharedList()
    for wall in packed:
        if wall["carried"] < len(placed):  # Copy, because earlier walls share the list.
            placed = SharedList(placed[: wall["carried"]])
        placed += (Placement(**p | {"block": by_id[p["block"]]}) for p in wall["placements"])
        left_out = (Omission(by_id[entry["block"]], entry["reason"]) for entry in wall["left_out"])
        yield Wall(Prefix(placed, len(placed)), tuple(left_out))


def _pack(item: Placement | Omission) -> Json:
    values = {f.name: value for f in fields(item) if (value := getattr(item, f.name)) != f.default}
    return values | {"block": item.block.id}
