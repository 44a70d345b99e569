"""Walls as JSON. Written whole they would grow with the square of a run, so each one refers to
blocks by id and carries over the placements that it shares with the start of the one before."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from course.wall.blocks import Block, Omission, Placement, Wall
from course.wall.wire import Json


def pack_walls(walls: Iterable[Wall]) -> Iterator[Json]:
    before: tuple[Placement, ...] = ()
    for wall in walls:
        carried = _shared_start(before, wall.placements)
        yield {
            "carried": carried,
            "placements": [_pack(placement) for placement in wall.placements[carried:]],
            "left_out": [_pack(omission) for omission in wall.left_out],
        }
        before = wall.placements


def unpack_walls(packed: Iterable[Json], blocks: Sequence[Block]) -> Iterator[Wall]:
    by_id = {block.id: block for block in blocks}
    placements: tuple[Placement, ...] = ()
    for wall in packed:
        added = (
            Placement(**entry | {"block": by_id[entry["block"]]}) for entry in wall["placements"]
        )
        placements = (*placements[: wall["carried"]], *added)
        left_out = (Omission(by_id[entry["block"]], entry["reason"]) for entry in wall["left_out"])
        yield Wall(placements, tuple(left_out))


def _shared_start(before: tuple[Placement, ...], after: tuple[Placement, ...]) -> int:
    if after[: len(before)] == before:
        return len(before)
    pairs = enumerate(zip(before, after, strict=False))
    return next((index for index, (was, now) in pairs if was != now), len(after))


def _pack(item: Placement | Omission) -> Json:
    values = {f.name: value for f in fields(item) if (value := getattr(item, f.name)) != f.default}
    return values | {"block": item.block.id}
