"""The seven fields of the two-loads worksheet."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from django.http import QueryDict

LETTERS = {
    "task": "a",
    "intrinsic": "b",
    "extraneous": "c",
    "heaviest": "d",
    "tool": "e",
    "call": "f",
    "remainder": "g",
}


@dataclass(frozen=True)
class Answers:
    task: str = ""
    intrinsic: list[str] = field(default_factory=list)
    extraneous: list[str] = field(default_factory=list)
    heaviest: str = ""
    tool: str = ""
    call: str = ""
    remainder: str = ""

    @classmethod
    def from_post(cls, post: QueryDict) -> Self:
        rows = [row.strip() for row in post.getlist("intrinsic")]
        # By position, so that an item can be typed and chosen in one go without JavaScript.
        by_position = {str(position): row for position, row in enumerate(rows)}
        heaviest = by_position.get(post.get("heaviest", ""), "")
        intrinsic = [row for row in rows if row]
        remainder = _text(post, "remainder")
        if remainder.strip() == _text(post, "suggested_remainder").strip():
            remainder = _without(intrinsic, heaviest)
        return cls(
            task=_text(post, "task"),
            intrinsic=intrinsic,
            extraneous=[row.strip() for row in post.getlist("extraneous") if row.strip()],
            heaviest=heaviest,
            tool=_text(post, "tool"),
            call=_text(post, "call"),
            remainder=remainder,
        )

    @classmethod
    def from_json(cls, answers: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in answers.items() if name in LETTERS})

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def suggested_remainder(self) -> str:
        """(g) follows (b) without (d) until the learner changes it."""
        return _without(self.intrinsic, self.heaviest)

    @property
    def empty_fields(self) -> list[str]:
        values = self.to_json()
        return [
            f"({letter})" for name, letter in LETTERS.items() if not "".join(values[name]).strip()
        ]


def _text(post: QueryDict, name: str) -> str:
    return post.get(name, "").replace("\r\n", "\n")


def _without(items: list[str], heaviest: str) -> str:
    return "\n".join(item for item in items if item != heaviest)
