"""What to change at a fork: any block, the policy, the model."""

from dataclasses import dataclass, replace
from typing import Any

from django import forms

from course.agent import forks, loop
from course.agent.state import Arm, State
from course.classroom.models import User
from course.lab.forms import SetupForm, policies_for
from course.metering.allowed import run_caps
from course.wall.blocks import Block

KEEP = ("", "Leave it")
ACTIONS = {
    "remove": "Remove",
    "restore": "Restore in full",
    "move": "Move last",
    "repeat": "Repeat last",
}
MAX_EDIT_LENGTH = 100_000


@dataclass(frozen=True)
class BlockRow:
    block: Block
    place: str
    action: forms.BoundField
    text: forms.BoundField | None


class ForkForm(SetupForm):
    def __init__(self, user: User, before: State, data: Any = None) -> None:
        super().__init__(user, before.setup.scenario, data)
        self.before = before
        self.policies = policies_for(user, self.scenario)
        as_it_was = ("", f"as it was ({before.setup.arm.policy.name})")
        choices = [as_it_was, *((name, name) for name in self.policies)]
        self.fields["policy"] = forms.ChoiceField(choices=choices, required=False)
        self.add_model(before.setup.model.title)

        wall = loop.next_iteration(before, summarise=False).wall
        self._shown = {p.block.key: p.text for p in wall.placements}
        places = {o.block.key: f"off the wall: {o.reason}" for o in wall.left_out}
        places |= {p.block.key: f"{p.tokens:,} tokens, {p.reason}" for p in wall.placements}
        self.rows = [self._row(b, places[b.key]) for b in before.blocks if b.key in places]

    def _row(self, block: Block, place: str) -> BlockRow:
        # Tool definitions and calls have a fixed place and syntax, and cannot move or be edited.
        is_text = block.kind not in ("tool", "call")
        actions = [item for item in ACTIONS.items() if is_text or item[0] in ("remove", "restore")]
        self.fields[f"do:{block.key}"] = forms.ChoiceField(choices=[KEEP, *actions], required=False)
        if is_text:
            self.fields[f"text:{block.key}"] = forms.CharField(
                initial=self._shown.get(block.key, block.text),
                required=False,
                max_length=MAX_EDIT_LENGTH,
                widget=forms.Textarea(attrs={"class": "code"}),
            )
        text = self[f"text:{block.key}"] if is_text else None
        return BlockRow(block, place, self[f"do:{block.key}"], text)

    def state(self) -> State:
        chosen, was = self.cleaned_data, self.before.setup
        policy = self.policies.get(chosen["policy"], was.arm.policy)
        arm = Arm.of(self.scenario, policy, was.arm.formulation)
        actions = {r.block.key: chosen[r.action.name] for r in self.rows if chosen[r.action.name]}
        typed = ((r, chosen[r.text.name].replace("\r\n", "\n")) for r in self.rows if r.text)
        texts = {
            r.block.key: text
            for r, text in typed
            if r.text and text not in ("", r.text.initial.strip())
        }
        setup = replace(was, arm=arm, model=chosen["model"], caps=run_caps())
        return forks.fork(self.before, setup, actions, texts)
