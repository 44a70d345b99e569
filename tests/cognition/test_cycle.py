import pytest
import yaml

from course.classroom.models import User
from course.cognition import files
from course.cognition.models import Look, Notebook, Thought
from course.exercises.models import Submission
from course.wall.transcript import Reply
from tests.support.classes import hand_in, person
from tests.support.provider import Fault, say
from tests.support.talks import give_talk


def test_a_shared_mistake_becomes_a_pattern_with_its_provenance(mind, room, provider):
    assert mind.think().status == "done"

    thought = Thought.objects.get()
    assert (thought.type, thought.trigger) == ("PATTERN", "manual")
    assert "4 of 7 answers" in thought.content
    assert set(thought.cites) < set(thought.inputs) == mind.mistaken
    _, front, body = files.path_of(thought).read_text().split("---\n")
    assert yaml.safe_load(front)["cites"] == thought.cites
    assert body.strip() == thought.content

    stored = thought.looks.get().stored
    assert stored.transcript.iterations[0].request.messages == provider.received[0]["messages"]
    assert "the window was full" in room.assistant.get(stored.get_absolute_url()).text
    assert thought.cites[0].partition(":")[2] in room.assistant.get(thought.get_absolute_url()).text
    assert thought.fact[:12] in room.instructor.get("/").text
    assert thought.fact[:12] not in room.student.get("/").text


def test_names_and_emails_never_reach_the_wall(mind):
    mind.think()
    assert "said [name] ([email])" in mind.last_wall()


def test_with_nothing_new_there_is_no_call_and_a_repeat_only_strengthens(mind, room, provider):
    mind.think()
    assert mind.think().status == "nothing_new"
    hand_in(person("late", room.cohort), text="The window overflowed.")
    assert mind.think().status == "done"

    thought = Thought.objects.get()
    assert (thought.strength, len(thought.inputs), len(provider.received)) == (2, 5, 1)
    assert "5 of 8" in thought.fact


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda reply: say("Certainly! Here are my thoughts."), "not the JSON"),
        (lambda reply: reply(cites=[]), "not the JSON"),
        (lambda reply: reply(cites=["E1", "E9"]), "not on its wall"),
        (lambda reply: reply("About 60% think the window was full."), "not computed"),
        (lambda reply: reply("Twelve students think the window was full."), "not computed"),
        (lambda reply: reply(verdict="perhaps"), "no verdict"),
        (lambda reply: Fault(401), "API key"),
    ],
)
def test_a_bad_reply_stores_no_thought_and_loses_no_entry(mind, provider, answer, reason):
    provider.script = [answer(mind.reply)]
    failed = mind.think()
    assert (failed.status, Thought.objects.count()) == ("failed", 0)
    assert reason in failed.report

    assert mind.think().status == "done"
    assert set(Thought.objects.get().inputs) == mind.mistaken


def test_a_dead_model_fails_the_cycle(mind, provider, no_back_off):
    provider.script = [Fault(503)] * 4
    assert [mind.think().status for _ in range(2)] == ["failed", "done"]


def test_answers_that_the_model_finds_sound_leave_no_thought(mind, provider):
    provider.script = [mind.reply(verdict="same")]
    assert mind.think().status == "done"
    assert (Thought.objects.count(), Look.objects.count()) == (0, 1)


def test_work_goes_to_a_hosted_model_only_once_an_instructor_allows_it(mind, room, provider):
    Notebook.objects.all().delete()
    assert (mind.think().status, provider.received) == ("skipped", [])
    room.instructor.post("/classes/a/knowledge/", {"hosted": "yes"})
    assert mind.think().status == "done"


def test_a_cycle_never_downloads_the_model(mind, monkeypatch):
    monkeypatch.setenv("LEANWALL_REASONING_MODEL", "embedded")
    cycle = mind.think()
    assert cycle.status == "skipped"
    assert "model pull" in cycle.report


def test_the_same_students_in_two_patterns_are_a_connection(mind):
    for number, student in enumerate(mind.students):
        hand_in(student, "pick", chosen="The window" if number < 4 else "The clutter")
    mind.think()
    *patterns, connection = Thought.objects.all()
    assert connection.type == "CONNECTION"
    assert connection.prior_thoughts == [pattern.id for pattern in patterns]
    assert any("4 of 7 answers chose the wrong option" in pattern.fact for pattern in patterns)


def test_an_objective_is_a_curiosity_until_there_is_evidence(mind, room):
    fields = {"add-objective": "", "objective-text": "Prompt caching"}
    room.instructor.post("/classes/a/knowledge/", fields)
    room.instructor.post("/classes/a/knowledge/", {"add-note": "", "note-text": "Stress windows."})
    mind.think()
    assert "Stress windows." in mind.last_wall()
    assert Thought.objects.get(type="CURIOSITY").mark == ""

    hand_in(room.other, text="Caching the prompt.")
    mind.think()
    assert Thought.objects.get(type="CURIOSITY").mark == "answered"


def test_polls_and_questions_are_read_once_the_talk_is_over(mind, room):
    talk = give_talk(room)
    talk.drive("hands", "guess", **{"hands.0": 9, "hands.1": 3})
    for number, student in enumerate(mind.students[:3]):
        talk.row.questions.create(author=student.user, text=f"Is caching free, case {number}?")
    assert mind.think().status == "skipped"

    talk.drive("end")
    cycle = mind.think()
    assert cycle.status == "done", cycle.report
    facts = " ".join(thought.fact for thought in Thought.objects.all())
    assert "9 of 12 votes chose the wrong option “Crowded”" in facts
    assert "3 of 3 questions" in facts


def test_at_3000_entries_a_cycle_keeps_its_budget_and_says_what_it_left(mind, room, settings):
    settings.COGNITION_BUDGET = 1200
    prompt = Submission.objects.first().prompt
    users = User.objects.bulk_create(User(username=f"many{n}") for n in range(100))
    Submission.objects.bulk_create(
        Submission(
            owner=user,
            cohort=room.cohort,
            exercise_id=f"e{n}",
            version=1,
            prompt=prompt | {"title": f"Exercise {n}"},
            answers={"text": ("Full window. " if user.id % 2 else "Tired model. ") * 40},
        )
        for user in users
        for n in range(30)
    )
    first = mind.think()
    assert 0 < sum(look.stored.transcript.tokens_read for look in first.looks.all()) <= 1200
    assert "Code counted 3,008 entries" in first.report
    assert "leads for next time" in first.report
    assert mind.think().looks.exists()


def test_erasing_a_student_clears_their_words_from_walls_and_files(
    mind, room, provider, django_capture_on_commit_callbacks
):
    quoting = "They think that it came with a purple zebra inside."
    provider.script = [mind.reply(quoting, ["E1", "E2", "E3", "E4"])]
    mind.think()
    provider.script = [mind.reply(quoting, [f"T{Thought.objects.get().id}"])]
    mind.think("self_observation")

    def traces():
        kept = [look.stored.data for look in Look.objects.all()]
        kept += [thought.content for thought in Thought.objects.all()]
        kept += [file.read_text() for file in files.folder().rglob("*.md")]
        return sum("zebra" in str(item) for item in kept)

    assert traces() == 6
    with django_capture_on_commit_callbacks(execute=True):
        room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert traces() == 0
    thought = Thought.objects.first()
    assert len(thought.cites) == 3
    page = room.instructor.get(thought.looks.get().stored.get_absolute_url()).text
    assert "Its window overflowed." in page


def test_a_wall_is_not_kept_if_its_author_was_erased_during_the_call(mind, room, monkeypatch):
    def erase_and_answer(*call):
        room.student.user.delete()
        return Reply(mind.reply()["content"])

    monkeypatch.setattr("course.cognition.thinker.metered_call", erase_and_answer)
    assert (mind.think().status, Look.objects.count()) == ("failed", 0)


def test_the_files_are_rewritten_from_the_database(mind):
    mind.think()
    file = files.path_of(Thought.objects.get())
    written = file.read_text()
    file.write_text("Scribbled over")
    (stray := file.with_name("999999-pattern.md")).touch()
    (notes := file.with_name("my-notes.md")).touch()
    files.rewrite()
    assert (file.read_text(), stray.exists(), notes.exists()) == (written, False, True)
