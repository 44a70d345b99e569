"""The forms that start a search or a fork. The button that is pressed chooses the model."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from django import forms

from course.agent import resend
from course.agent.decisions import Decision, object_in
from course.agent.estimate import WRITTEN_PER_ITERATION
from course.agent.models import Model
from course.classroom.models import User
from course.lib.errors import BadInputError
from course.lib.wording import dollars
from course.metering.allowed import allowance, price_of
from course.site.form_fields import TextField
from course.wall.blocks import Placement
from course.wall.diagnosis.coverage import not_logged
from course.wall.transcript import Iteration
from course.why import probes
from course.why.edits import Edits
from course.why.models import Probe
from course.why.search.estimate import estimate
from course.why.search.inquiry import DEFAULT_LIMIT
from course.why.search.question import Question, iteration_of
from course.why.sources import Source, destination

# A page holds this much text for editing, from the wall's end. Any other block opens on request.
MOST_OPEN_BLOCKS, MOST_OPEN_CHARS = 100, 200_000


@dataclass(frozen=True)
class Offer:
    """One model's button."""

    model: Model
    destination: str
    estimate: str
    refusal: str = ""


class ProbeForm(forms.Form):
    model = forms.CharField(error_messages={"required": "Choose where to send it."})

    def __init__(self, user: User, source: Source, number: int, data: Any, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.user, self.source, self.number = user, source, number
        self.iteration = iteration_of(source.transcript, number)
        self.decision = Decision.made(source.transcript, self.iteration)
        self.models = source.models_for(user)
        self.cap = allowance().output_tokens

    def clean_model(self) -> Model:
        """There is no fallback, since the wall must go only where the button said."""
        if chosen := next((m for m in self.models if m.title == self.cleaned_data["model"]), None):
            return chosen
        raise forms.ValidationError("That model is not on offer here. Nothing was sent.")

    @property
    def why_no_model(self) -> str:
        return self.source.why_no_model(self.user)

    @property
    def caveats(self) -> list[str]:
        if not self.models:
            return []
        lacking = not_logged(self.source.transcript, self.iteration)
        return resend.caveats(self.addressed(self.models[0], self.iteration), lacking)

    def addressed(self, model: Model, iteration: Iteration) -> Iteration:
        return resend.addressed_to(model, iteration, self.source.transcript, self.cap)


class SearchForm(ProbeForm):
    phrase = forms.CharField(label="A phrase to look for", max_length=500, required=False)
    limit = forms.IntegerField(
        label="The most calls", min_value=10, max_value=probes.MOST_CALLS, initial=DEFAULT_LIMIT
    )

    def __init__(self, user: User, source: Source, number: int, data: Any, **options: Any) -> None:
        super().__init__(user, source, number, data, **options)
        if self.decision.is_empty:
            raise BadInputError(f"No decision was made at iteration {number}.")
        phrase = self.fields["phrase"]
        phrase.required = not self.decision.calls
        phrase.help_text = (
            "A reply counts as the same decision if it holds these words, copied from this one."
            if phrase.required
            else "Optional. Without one, replies are the same if their tools and arguments match."
        )

    @property
    def offers(self) -> list[Offer]:
        limit = getattr(self, "cleaned_data", {}).get("limit", DEFAULT_LIMIT)
        offers = []
        for model in self.models:
            try:
                question = self._question(model)
            except BadInputError as error:
                offers.append(Offer(model, destination(model), "", str(error)))
            else:
                expected = estimate(question, limit, price_of(model))
                refusal = resend.why_too_large(model, question.iteration.wall)
                offers.append(Offer(model, destination(model), expected, refusal))
        return offers

    def start(self) -> Probe:
        chosen = self.cleaned_data
        question = self._question(chosen["model"], chosen["phrase"])
        question.check()
        return probes.start(
            self.user,
            Probe.Kind.SEARCH,
            self.source,
            self.number,
            question.model,
            question.iteration,
            {"phrase": question.phrase},
            chosen["limit"],
        )

    def _question(self, model: Model, phrase: str = "") -> Question:
        transcript, run = self.source.transcript, self.source.run
        return Question.about(transcript, self.number, model, phrase=phrase, cap=self.cap, run=run)


@dataclass(frozen=True)
class BlockRow:
    place: int
    placement: Placement
    is_removed: bool
    text: forms.BoundField | None
    is_open: bool

    @property
    def beginning(self) -> str:
        return self.placement.text[:200]


class LogForkForm(ProbeForm):
    added = TextField()
    opened = forms.IntegerField(required=False)
    """The place of a block whose text was asked for. Its button sends nothing to a model."""

    def __init__(self, user: User, source: Source, number: int, data: Any) -> None:
        super().__init__(user, source, number, data)
        self.fields["model"].required = self.is_sending = "model" in self.data
        self.fields["added"].widget = forms.Textarea(attrs={"rows": 2})
        self.fields["added"].label = "Add a message from the user, last on the wall"
        self._placements = self.iteration.wall.placements
        places = [(place, place) for place in range(len(self._placements))]
        self.fields["removed"] = forms.TypedMultipleChoiceField(
            label="Remove", coerce=int, choices=places, required=False
        )
        self._editable = self._editable_places()
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for place in self._editable:
            field = self.fields[f"text-{place}"] = TextField()
            field.label = f"Block {place + 1}"
            field.widget = forms.Textarea(attrs={"class": "code"})
            field.initial = self._placements[place].text
            self.data.setdefault(f"text-{place}", field.initial)

    @staticmethod
    def data_for(edits: Edits) -> dict[str, Any]:
        """What the form would send for these edits, to start from them again."""
        texts = {f"text-{place}": text for place, text in edits.texts.items()}
        return {"removed": edits.removed, "added": edits.added, **texts}

    def clean_model(self) -> Model | None:  # type: ignore[override]
        return super().clean_model() if self.is_sending else None

    def clean(self) -> None:
        chosen = self.cleaned_data
        removed, texts = set(chosen.get("removed", ())), {}
        for place in self._editable - removed:
            placement, text = self._placements[place], chosen[f"text-{place}"]
            if _as_a_browser_sends(text) == _as_a_browser_sends(placement.text):
                continue
            if not text.strip():
                removed.add(place)
                continue
            texts[place] = text
            if placement.block.kind == "tool" and not _is_definition(text):
                self.add_error(f"text-{place}", 'A tool must be one JSON object, with a "name".')
        self.edits = Edits(sorted(removed), texts, chosen["added"].strip())

    @property
    def rows(self) -> list[BlockRow]:
        edits = getattr(self, "edits", Edits())
        opened = {*edits.texts, getattr(self, "cleaned_data", {}).get("opened")}
        removed = set(edits.removed)
        return [
            BlockRow(
                place,
                placement,
                place in removed,
                self[f"text-{place}"] if place in self._editable else None,
                place in opened,
            )
            for place, placement in enumerate(self._placements)
        ]

    @property
    def offers(self) -> list[Offer]:
        tokens, offers = self.iteration.wall.tokens, []
        for model in self.models:
            price = price_of(model)
            cost = f"about {dollars(price.of(tokens, WRITTEN_PER_ITERATION))}" if price else ""
            cost = "free" if price and price.is_free else cost or "of unknown price"
            expected = f"One call, {cost}. The wall has {tokens:,} tokens before your edits."
            offers.append(Offer(model, destination(model), expected))
        return offers

    def start(self) -> Probe:
        model, wall = self.cleaned_data["model"], self.edits.applied_to(self.iteration.wall)
        if all(placement.block.kind == "tool" for placement in wall.placements):
            raise BadInputError("That leaves no message on the wall. Keep one, or add one.")
        edited = self.addressed(model, replace(self.iteration, wall=wall))
        if too_large := resend.why_too_large(model, edited.wall):
            raise BadInputError(too_large)
        options = {"edits": asdict(self.edits)}
        return probes.start(
            self.user, Probe.Kind.FORK, self.source, self.number, model, edited, options
        )

    def _editable_places(self) -> set[int]:
        places, room = set[int](), MOST_OPEN_CHARS
        for place in reversed(range(len(self._placements))):
            length = len(self._placements[place].text)
            if len(places) < MOST_OPEN_BLOCKS and length <= room:
                places.add(place)
                room -= length
            elif f"text-{place}" in self.data or self.data.get("opened") == str(place):
                places.add(place)
        return places


def _as_a_browser_sends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).replace("\0", "\ufffd")


def _is_definition(text: str) -> bool:
    return isinstance((object_in(text) or {}).get("name"), str)
