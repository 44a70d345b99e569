"""What a presenter can do. Each action changes the talk, and everyone is sent its whole state."""

import json
from collections.abc import Callable
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from course.lib.errors import BadInputError, unknown
from course.lib.fields import typed_number
from course.live.topics import publish, publish_state
from course.markup.lesson import Conversation, Lab, Lesson, Poll
from course.markup.slides import slide_at, slides_of
from course.site.form_fields import cleaned
from course.talk import experiments, polls
from course.talk.forms import CommandForm
from course.talk.models import Talk
from course.wall.turns import decisions
from course.wall.wire import Json

Activity = TypeVar("Activity", Poll, Lab)
Action = Callable[[Talk, Lesson, CommandForm], None]

OVERLAYS = ("join", "questions", "cockpit", "work")
NEED_NO_REFETCH = ("dark", "go", "move")


def state_of(talk: Talk) -> Json:
    return {
        "revision": talk.revision,
        "step": talk.step,
        "dark": talk.is_dark,
        "overlay": f"{talk.overlay}:{talk.subject}:{talk.iteration}" if talk.overlay else "",
        "panels": talk.panels,
        "ended": talk.ended_at is not None,
    }


def announce(talk: Talk) -> None:
    talk.revision += 1
    talk.save()
    publish_state(talk.topic, talk.revision, json.dumps(state_of(talk)))


@transaction.atomic
def drive(talk: Talk, lesson: Lesson, command: CommandForm) -> Talk:
    talk, name = Talk.objects.select_for_update().get(id=talk.id), cleaned(command)["do"]
    if talk.ended_at:
        raise BadInputError("This talk has ended. Start another from the lesson.")
    if name not in ACTIONS:
        raise BadInputError(unknown("action", name[:40], ACTIONS))
    ACTIONS[name](talk, lesson, command)
    talk.panels += name not in NEED_NO_REFETCH
    announce(talk)
    if talk.ended_at and talk.is_rehearsal:
        Talk.objects.filter(id=talk.id).delete()
    return talk


def activity(lesson: Lesson, kind: type[Activity], id: str) -> Activity:
    found = {element.id: element for element in lesson.all(kind)}
    if id not in found:
        raise BadInputError(unknown(kind.template, id[:80], found))
    return found[id]


def _go(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    if (step := cleaned(command)["step"]) is None:
        raise BadInputError("The step must be a whole number.")
    _arrive(talk, lesson, step)


def _move(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    """From where the talk is, not where the device thinks it is: it may have been asleep."""
    by = cleaned(command)["by"]
    shown = lesson.conversations.get(talk.subject) if talk.overlay == "cockpit" else None
    if talk.is_dark:
        talk.is_dark = False
    elif shown and 1 <= talk.iteration + by <= len(shown.transcript.iterations):
        talk.iteration += by
    else:
        _arrive(talk, lesson, talk.step + (0 if talk.overlay else by))


def _arrive(talk: Talk, lesson: Lesson, step: int) -> None:
    talk.step = min(max(step, 1), slides_of(lesson)[-1].last_step)
    talk.overlay, talk.is_dark = "", False
    if talk.step > 1:
        talk.clock_from = talk.clock_from or timezone.now()


def _darken(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    talk.is_dark = not talk.is_dark


def _cover(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    """Asking again for what is up takes it down."""
    wanted, subject = cleaned(command)["overlay"], cleaned(command)["subject"][:100]
    if wanted == "cockpit":
        subject, talk.iteration = _in_view(talk, lesson)
    is_up = (wanted, subject) == (talk.overlay, talk.subject)
    talk.overlay, talk.subject = "" if is_up or wanted not in OVERLAYS else wanted, subject
    talk.is_dark = False


def _in_view(talk: Talk, lesson: Lesson) -> tuple[str, int]:
    """The conversation on the slide, and the last iteration that has unfolded."""
    slide = slide_at(lesson, talk.step)
    conversation = slide.element
    if not isinstance(conversation, Conversation) or not conversation.transcript.iterations:
        raise BadInputError("The cockpit opens on a slide with a conversation.")
    spoken = [turn for turn in conversation.turns if turn.role != "note"]
    if slide.turns:
        spoken = spoken[: slide.turns[min(talk.step, slide.last_step) - slide.first_step].spoken]
    return conversation.id, max(len(decisions(spoken)), 1)


def _hide_question(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    id = typed_number(cleaned(command)["subject"]) or 0
    talk.questions.filter(id=id).update(is_hidden=cleaned(command)["hidden"])
    publish(talk.room_topic)


def _allow_guests(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    talk.allows_guests = not talk.allows_guests


def _restart_clock(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    talk.clock_from = timezone.now()


def _end(talk: Talk, lesson: Lesson, command: CommandForm) -> None:
    talk.ended_at, talk.overlay, talk.is_dark = timezone.now(), "", False
    talk.rounds.update(is_open=False)


def _on(kind: type[Activity], action: Callable[[Talk, Activity, CommandForm], None]) -> Action:
    return lambda talk, lesson, command: action(
        talk, activity(lesson, kind, cleaned(command)["subject"]), command
    )


ACTIONS: dict[str, Action] = {
    "go": _go,
    "move": _move,
    "dark": _darken,
    "cover": _cover,
    "question": _hide_question,
    "guests": _allow_guests,
    "clock": _restart_clock,
    "end": _end,
    "open": _on(Poll, polls.open_round),
    "close": _on(Poll, polls.close),
    "reveal": _on(Poll, polls.reveal),
    "hands": _on(Poll, polls.count_hands),
    "run": _on(Lab, experiments.run_pair),
    "recording": _on(Lab, experiments.toggle_recording),
    "view": _on(Lab, experiments.switch_view),
    "experiment": _on(Lab, experiments.begin),
    "stop": _on(Lab, experiments.stop),
    "reset": _on(Lab, experiments.reset),
}
