"""What a run asks of the provider and of the database."""

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from course.agent import toolbox
from course.lab import runs
from course.lab.models import Run
from course.lab.run_job import execute_run
from course.metering.models import Allowance, AllowedModel, Charge
from tests.support.runs import begin

MODEL = "openai/scripted"


@pytest.mark.parametrize("price", [1, None], ids=["a stated price", "an unknown price"])
def test_a_crash_in_a_tool_does_not_pay_for_its_call_again(student, provider, monkeypatch, price):
    # The model is now reached as a hosted one, and not as the owner's own server.
    monkeypatch.delenv("LEANWALL_API_BASE")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
    AllowedModel.objects.create(name=MODEL, input_price=price, output_price=price)
    Allowance.objects.create(id=1, outsiders_may_spend=True)
    run = runs.launch(student, [begin()]).runs.get()

    def crash(*arguments):
        raise OperationalError

    with monkeypatch.context() as crashing, pytest.raises(OperationalError):
        crashing.setattr(toolbox, "execute", crash)
        execute_run(run.id)
    execute_run(run.id)
    assert (Run.objects.get().outcome, len(provider.received)) == ("passed", 4)
    assert Charge.objects.filter(is_confirmed=True).count() == (4 if price else 0)


def test_a_free_run_reads_the_models_once_and_commits_once_an_iteration(
    transactional_db, student, provider
):
    run = runs.launch(student, [begin()]).runs.get()
    with CaptureQueriesContext(connection) as queries:
        execute_run(run.id)
    statements = [query["sql"] for query in queries]
    assert (Run.objects.get().outcome, len(provider.received)) == ("passed", 4)
    assert sum("metering_allowedmodel" in sql for sql in statements) == 1
    # One more marks the run as started.
    assert statements.count("COMMIT") == 4 + 1
    assert sum(sql.startswith('UPDATE "lab_run"') for sql in statements) == 4 + 1
