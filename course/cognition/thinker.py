"""Ask the model about each new lead of one cycle, within the cycle's token budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from django.conf import settings
from django.db import transaction

from course import config
from course.agent.embedded.host import why_missing
from course.agent.models import Model
from course.classroom.models import Cohort
from course.cockpit.models import StoredTranscript
from course.cognition import chain, prompt
from course.cognition.entries import Entry, all_still_exist
from course.cognition.leads import Lead
from course.cognition.models import Cycle, Look, Mark, Notebook, Task, Thought
from course.lib.errors import LeanwallError
from course.metering.calls import metered_call
from course.wall.blocks import Block
from course.wall.transcript import Iteration, Origin, Reply, Transcript


class SkippedError(LeanwallError):
    """There is no model that this class's work may be shown to."""


def reasoning_model() -> Model:
    return Model(config.setting("REASONING_MODEL") or config.model_name())


@dataclass
class Thinker:
    """Makes one cycle's model calls, and tracks what was shown, postponed and rejected."""

    cycle: Cycle
    cohort: Cohort
    cancelled: Callable[[], bool]
    allows_hosted: bool = False

    tokens: int = 0
    shown: set[str] = field(default_factory=set)
    left: list[Lead] = field(default_factory=list)
    """The leads that were postponed because the budget had no room for them."""
    rejected: list[tuple[Lead, str]] = field(default_factory=list)

    def follow(self, lead: Lead, background: Sequence[Entry] = ()) -> None:
        """Ask the model about a lead, unless the chain covers it or the budget is spent."""
        if chain.merge_if_known(lead, self.cycle):
            return
        model = self._model()
        if model.weights:  # An embedded model tells right from wrong no better than chance.
            lead = replace(lead, may_be_sound=False)
        before = Thought.objects.filter(cohort=self.cohort, created_at__lt=self.cycle.created_at)
        kept = before.exclude(mark=Mark.DISMISSED).order_by("-seen_at")
        earlier = kept.filter(task=Task.CYCLE, topic=lead.subject.topic)[:10]
        observations = kept.filter(task=Task.SELF_OBSERVATION)
        latest_observation = (
            observations[:1] if self.cycle.task == Task.CYCLE else observations.none()
        )
        iteration = prompt.iteration_for(
            lead, model, background, list(earlier), list(latest_observation)
        )
        if self.tokens + iteration.wall.tokens > settings.COGNITION_BUDGET:
            self.left.append(lead)
            return
        reply = metered_call(self.cohort, model, iteration.request, self.cancelled)
        self.tokens += iteration.wall.tokens
        self.shown |= {placed.block.id for placed in iteration.wall.placements} & set(lead.keys)
        self._save_look(lead, model, iteration, reply)

    def _model(self) -> Model:
        model = reasoning_model()
        if not model.is_present:  # A background task must not start a large download.
            raise SkippedError(why_missing(model))
        if not (model.file or self.allows_hosted or Notebook.of(self.cohort).allows_hosted):
            raise SkippedError(
                f"{model.title} is hosted, and this class's work may not be sent to a hosted "
                "model. An instructor can allow it on the class's Knowledge page."
            )
        return model

    @transaction.atomic
    def _save_look(self, lead: Lead, model: Model, iteration: Iteration, reply: Reply) -> None:
        """Store the call's transcript, and add a thought if the reply is valid."""
        wall = iteration.wall
        blocks = [item.block for item in wall.placements] + [item.block for item in wall.left_out]
        if not all_still_exist(block.id for block in blocks):
            raise LeanwallError(
                "A student was erased in the middle of it, so its wall was not kept."
            )
        transcript = Transcript(
            f"{self.cycle.get_task_display()}: {lead.subject.title}",
            Origin("live", reply.model or model.title, date.today().isoformat()),
            (*blocks, Block("reply", "assistant", reply.text)),
            (replace(iteration, reply=reply, decision=("reply",)),),
        )
        stored = StoredTranscript.keep(self.cohort, transcript)
        look = Look(cycle=self.cycle, stored=stored, signature=lead.signature, inputs=lead.keys)
        try:
            answer = prompt.read(reply.text, lead, wall)
            look.thought = None if answer.is_sound else chain.add(lead, answer, wall, self.cycle)
        except prompt.RejectedError as error:
            look.rejection = str(error)
            self.rejected.append((lead, look.rejection))
        look.save()
