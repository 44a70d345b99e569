import httpx
from playwright.sync_api import expect

from tests.support.agents import TOOLS, results_for, user
from tests.support.provider import call
from tests.support.site import TLS


def test_the_cockpit_follows_an_agent_and_stays_put_once_the_reader_steps_back(
    new_page, site, provider
):
    key, messages = site.run("key"), [user("Count every room.")]
    provider.behaviour = lambda body: call("count_seats", room=f"Room {len(body['messages'])}")

    def step():
        reply = httpx.post(
            f"{key['base_url']}/chat/completions",
            json={"model": "default", "messages": messages, "tools": TOOLS},
            headers={"Authorization": f"Bearer {key['key']}"},
            verify=TLS,
            timeout=60,
        )
        message = reply.json()["choices"][0]["message"]
        messages.extend((message, *results_for(message, "42 seats. " * 100)))

    step()
    page = new_page()
    page.goto(site.owner_link())
    page.goto("/agent/")
    page.get_by_role("link", name="Count every room.").click()
    stepper, decision = page.get_by_label("Iterations"), page.get_by_label("The decision")
    for number in (2, 3):
        step()
        expect(stepper).to_contain_text(f"Iteration {number} of {number}")
    expect(decision).to_contain_text("Room 5")

    page.get_by_role("link", name="← Earlier").click()
    expect(stepper).to_contain_text("Iteration 2 of 3")
    page.get_by_text("What came back").click()
    page.get_by_text("See the policy").click()
    step()
    expect(stepper).to_contain_text("Iteration 2 of 4")
    expect(page.get_by_label("Diagnosis")).to_contain_text("2 results repeated an earlier one")
    expect(decision.get_by_text("42 seats")).to_be_visible()
    expect(page.get_by_role("link", name="Download policy.yaml")).to_be_visible()

    page.get_by_role("link", name="← Earlier").click()
    expect(stepper).to_contain_text("Iteration 1 of 4")
    page.get_by_role("link", name="Follow the latest").click()
    expect(stepper).to_contain_text("Iteration 4 of 4")
    page.context.set_offline(True)
    step()
    page.context.set_offline(False)
    expect(stepper).to_contain_text("Iteration 5 of 5")
