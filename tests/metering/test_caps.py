from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import User
from course.lab.models import Run
from course.metering.calls import metered_call
from course.metering.ledger import spent
from course.metering.models import Allowance, AllowedModel, Charge
from course.wall.wire import Request
from tests.support.provider import KEY, Fault, say
from tests.support.runs import work_off_the_queue
from tests.support.site import wait_until

MODEL = Model("openai/scripted")
PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 1}
# At most $1.00, and $0.20 for the 20 tokens that the scripted server writes.
REQUEST = Request([{"role": "user", "content": "Hello"}], [], {"max_tokens": 100})


def charge_for_output():
    AllowedModel.objects.create(name=MODEL.name, input_price=0, output_price=10_000)
    Allowance.objects.update_or_create(id=1, defaults={"outsiders_may_spend": True})


def attempt(user):
    try:
        return metered_call(user, MODEL, REQUEST, lambda: False).text
    except ModelError as fault:
        return str(fault)
    finally:
        if not connection.in_atomic_block:
            connection.close()


@pytest.mark.parametrize(("people", "whose"), [(1, "your spending"), (8, "visitors' spending")])
def test_calls_that_arrive_together_wait_until_the_cap_is_really_spent(
    transactional_db, provider, people, whose
):
    charge_for_output()
    Allowance.objects.update(per_student=3.1, per_class=3.1 if people > 1 else 50)
    users = [User.objects.create(username=f"student{n}") for n in range(people)]
    provider.behaviour = lambda body: say("Hi")
    provider.open.clear()
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(attempt, users[n % people]) for n in range(14)]
        wait_until(lambda: len(provider.received) == 3, 60)
        assert not any(call.done() for call in calls)
        provider.open.set()
    answers = [call.result() for call in calls]
    assert answers.count("Hi") == len(provider.received) == 11
    assert sum(whose in answer for answer in answers) == 3
    assert spent(Charge.objects.all()) == pytest.approx(2.2)


def test_a_refused_call_costs_nothing(student, provider):
    charge_for_output()
    provider.script = [Fault(401)]
    assert "API key" in attempt(student)
    assert not Charge.objects.exists()


def test_students_get_only_the_models_the_instructor_lists(client, student, instructor, provider):
    assert client.get("/settings/models/").status_code == 403
    client.force_login(instructor)
    page = client.post("/settings/models/", {"add": "", "name": "openai/gpt-4o-mini"}, follow=True)
    assert "$0.15 in" in page.text
    assert KEY not in page.text

    Allowance.objects.create(id=1, outsiders_may_spend=True)
    client.force_login(student)
    client.post("/labs/venue-pair/start/", PAIR | {"model": MODEL.name})
    assert not Run.objects.exists()
    assert "no longer allows" in attempt(student)
    client.post("/labs/venue-pair/start/", PAIR)
    assert Run.objects.first().setup.model.name == "openai/gpt-4o-mini"


def test_a_run_is_held_to_its_iterations_and_output(client, student, provider):
    Allowance.objects.create(id=1, iterations=2, output_tokens=77)
    client.post("/labs/venue-pair/start/", PAIR)
    work_off_the_queue()
    assert [body["max_tokens"] for body in provider.received] == [77] * 4


def test_a_run_is_stopped_in_mid_call_at_its_time_cap(client, student, provider):
    Allowance.objects.create(id=1, seconds=1)
    provider.open.clear()
    client.post("/labs/venue-pair/start/", PAIR)
    work_off_the_queue()
    assert {(run.outcome, run.kind) for run in Run.objects.all()} == {("error", "time")}
