"""Whatever happens to a call, the provider's own bill never passes a cap."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import Member, User
from course.lab.models import Run
from course.metering import ledger
from course.metering.calls import metered_call
from course.metering.models import Allowance, AllowedModel, Charge
from course.wall.wire import Request
from tests.support.loopback import send
from tests.support.provider import Provider, say
from tests.support.site import Site, wait_until

MODEL = Model("openai/scripted")
# At the price below, this reserves $1.00.
REQUEST = Request([{"role": "user", "content": "Hello"}], [], {"max_tokens": 100})
PRICE = {"input_price": 0, "output_price": 10_000}
BAD_REPLIES = ("not json", "no choices", "negative", "no usage", "cut", "empty", "gateway time-out")

pytestmark = pytest.mark.usefixtures("no_back_off")


class Biller(Provider):
    """Bills each request as it arrives, for 90% of what it may write, and then misbehaves."""

    def __init__(self):
        super().__init__()
        self.bill, self.lock = 0, threading.Lock()
        self.manner = lambda: "well"

    def handle(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        written = body["max_tokens"] * 9 // 10
        with self.lock:
            self.bill += written / 100
            self.received.append(body)
            manner = self.manner()
        self.open.wait(30)
        reply = self._completion(body, say("" if manner == "empty" else "Hi"))
        reply["usage"]["completion_tokens"] = -written if manner == "negative" else written
        reply.pop({"no choices": "choices", "no usage": "usage"}.get(manner), None)
        text = b"<html>" if manner == "not json" else json.dumps(reply).encode()
        status, length = 504 if manner == "gateway time-out" else 200, 9000 * (manner == "cut")
        send(request, status, text, {"Content-Type": "application/json"}, length)


@pytest.fixture
def biller(monkeypatch):
    with Biller() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def allow(**caps):
    AllowedModel.objects.create(name=MODEL.name, **PRICE)
    Allowance.objects.create(id=1, **{"outsiders_may_spend": True} | caps)


def attempt(user, cancelled=lambda: False):
    try:
        return metered_call(user, MODEL, REQUEST, cancelled).text
    except ModelError as fault:
        return str(fault)
    finally:
        if not connection.in_atomic_block:
            connection.close()


@pytest.mark.parametrize("manner", BAD_REPLIES)
def test_a_bad_reply_is_booked_at_no_less_than_it_cost(student, biller, manner):
    allow(per_student=3)
    biller.manner = lambda: manner
    answers = [attempt(student) for _ in range(5)]
    assert "your spending cap" in answers[-1]
    assert 2 < biller.bill <= ledger.spent(ledger.counted()) + 1e-9 <= 3.01


def test_under_concurrency_cancels_and_bad_replies(transactional_db, biller):
    allow(per_student=8, per_class=20)
    users = [User.objects.create(username=f"student{n}") for n in range(4)]
    random = Random(1)
    biller.manner = lambda: random.choice(("well", *BAD_REPLIES))
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: attempt(users[n % 4], lambda: n % 5 == 0), range(60)))
    assert any("spending cap" in answer for answer in answers)
    assert 15 < biller.bill <= ledger.spent(ledger.counted()) + 1e-9 <= 20.01


def test_when_workers_are_killed_in_mid_call(tmp_path, biller):
    with Site(tmp_path, biller.environment) as site:
        owner = site.client()
        owner.post("/settings/models/", data={"add": "", "name": MODEL.name, **PRICE})
        caps = {"per_student": 9, "per_class": 5, "iterations": 10, "output_tokens": 100}
        owner.post("/settings/models/", data={"caps": "", "seconds": 600, **caps})
        biller.open.clear()
        owner.post("/lab/trial/venue/", data={"arms": "lean", "n": 3, "seed": 1, "pages": 1})
        wait_until(lambda: len(biller.received) == 3, 90)
        (worker,) = site.children()
        os.kill(worker, signal.SIGKILL)
        # The next worker has room for two of the three calls, as the dead one's still count.
        wait_until(lambda: len(biller.received) == 5, 90)
        biller.open.set()
        wait_until(lambda: owner.get("/settings/charges/").text.count("<td>confirmed") == 2)
        assert "$4.80 counts against the caps" in owner.get("/settings/charges/").text
    assert biller.bill == pytest.approx(4.5)


def test_the_owner_clears_a_dead_workers_charge_but_not_one_in_flight(
    client, student, instructor, biller
):
    allow(per_student=1.5)
    charge = ledger.reserve(student, MODEL, 1, lambda: False)
    client.force_login(instructor)
    assert (
        "still in flight"
        in client.post("/settings/charges/", {"clear": charge.id}, follow=True).text
    )

    Charge.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    assert "your spending cap" in attempt(student)
    assert "$1.00 is unconfirmed" in client.get("/settings/charges/?unconfirmed").text
    client.post("/settings/charges/", {"clear": charge.id})
    assert attempt(student) == "Hi"


def test_a_new_period_gives_the_caps_back_and_keeps_the_history(
    client, student, instructor, biller
):
    allow(per_student=1)
    assert attempt(student) == "Hi" != attempt(student)
    client.force_login(instructor)
    client.post("/settings/charges/", {"begin_period": "yes"})
    assert attempt(student) == "Hi"
    assert client.get("/settings/charges/").text.count("in an earlier period") == 1


def test_people_in_no_class_spend_nothing_unless_allowed_and_never_the_staffs_cap(
    client, student, instructor, biller
):
    allow(per_class=1, outsiders_may_spend=False)
    assert "for people in a class" in attempt(student)
    assert "for people in a class" in client.get("/lessons/two-loads/").text
    client.post("/lab/trial/venue/", {"arms": ["lean"], "n": 1, "seed": 1, "pages": 1})
    assert (Run.objects.count(), biller.bill) == (0, 0)

    client.force_login(instructor)
    client.post("/settings/models/", {"who": "", "outsiders_may_spend": "on"})
    assert attempt(student) == "Hi" != attempt(student)
    assert attempt(instructor) == "Hi"


def test_closed_sign_up_still_lets_in_those_with_a_class_link(room, owner):
    owner.post("/settings/models/", {"who": ""})
    invitation = Member.objects.create(cohort=room.cohort, name="Unclaimed").invitation
    links = (
        "",
        "/lab/",
        "/join/wrong/",
        f"/join/{room.cohort.join_code}/",
        f"/claim/{invitation}/",
    )
    for number, link in enumerate(links):
        fields = {"username": f"new{number}", "password1": "a placeholder phrase", "next": link}
        Client().post("/accounts/signup/", fields)
    made = User.objects.filter(username__startswith="new").values_list("username", flat=True)
    assert set(made) == {"new3", "new4"}


@pytest.fixture
def owner(client, db):
    client.force_login(User.objects.create(username="site-owner", is_staff=True))
    return client
