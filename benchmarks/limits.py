"""One person sends each input at its limit, while another student keeps opening a lesson.

Each line gives that student's median and 95th-percentile wait meanwhile, as a ratio to the same
figures on the quiet site, and the web process's peak memory.
"""

import json
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx
from harness import Server, leanwall, percentile

PAGE, EXERCISE = "/lessons/agent-loop/", "/exercises/fifth-call/"
PAUSE_SECONDS = 0.05


class Inputs:
    def __init__(self, site: Server) -> None:
        self.site, self.owner = site, site.signed_in()
        self.writer, self.importer = (site.signed_in(f"demo:00{n}") for n in (2, 3))
        self.author = _find(r'name="author" value="(\d+)"', self.writer.get(PAGE).text)
        self.log = ""

    def submit(self, text: str) -> str:
        """Returns the address at which the newest version is graded."""
        page = self.writer.get(PAGE).text
        revision = _find(rf'(?s){EXERCISE}".*?name="revision" value="(\d+)"', page)
        form = {"author": self.author, "revision": revision, "text": text, "submit": ""}
        page = self.writer.post(EXERCISE, data=form).text
        id = _find(r"(?s)fifth-call-receipt.*?/submissions/([\w-]+)/", page)
        return f"/classes/demo/grade/{id}/"

    def resubmit_and_grade(self) -> None:
        self.owner.post(self.submit("\n".join(f"line {n % 150}" for n in range(20_000))))
        page = self.owner.get(self.submit("\n".join(f"line {n % 149}" for n in range(20_000))))
        assert "Changed since it was graded" in page.text

    def import_a_log(self) -> None:
        words = " ".join(f"word{n}" for n in range(410))
        turns = [
            {"role": ("user", "assistant")[n % 2], "content": f"{n} {words}"} for n in range(15_000)
        ]
        data = json.dumps(turns).encode()
        assert 48e6 < len(data) < 50e6, len(data)
        waiting = self.importer.post("/lab/import/", files={"file": data}).url
        while (page := self.importer.get(waiting, follow_redirects=False)).status_code == 200:
            assert "Try another log" not in page.text
            time.sleep(0.3)
        self.log = page.headers["Location"]

    def open_the_log(self) -> None:
        self.importer.get(self.log, params={"iteration": 7500}).raise_for_status()

    def delete_the_log(self) -> None:
        self.importer.post(f"{self.log}delete/").raise_for_status()

    def import_a_roster_twice(self) -> None:
        self.owner.post("/classes/", data={"name": "Large", "time_zone": "UTC"})
        for word in ("First", "Second"):
            rows = "\n".join(f"{word} Placeholder {n},p{n}@example.invalid" for n in range(5000))
            self.owner.post("/classes/large/roster/", data={"text": f"name,email\n{rows}"})
            done = self.owner.post(
                "/classes/large/roster/", data={"confirm": ""}, follow_redirects=False
            )
            assert done.is_redirect

    def fill_the_quota(self) -> None:
        for version in range(25):
            self.submit(f"{version}{'x' * 2_400_000}")
        assert (
            "would pass your limit"
            in self.writer.post("/lab/import/", data={"text": "x" * 2_400_000}).text
        )
        self.owner.get("/classes/demo/gradebook/").raise_for_status()

    def post_while_signed_out(self) -> None:
        with httpx.Client(base_url=self.site.url) as visitor:
            token = visitor.get("/accounts/login/").cookies["csrftoken"]
            form = {"author": self.author, "text": "x" * 99_000, "csrfmiddlewaretoken": token}
            for _ in range(310):
                visitor.post(EXERCISE, data=form)
                visitor.cookies.delete("held")

    def send_a_million_spaces(self) -> None:
        self.owner.get(self.submit(f"a{' ' * 1_000_000}b")).raise_for_status()


def _find(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    assert found, pattern
    return found[1]


def waits_during(
    site: Server, reader: httpx.Client, work: Callable[[], object]
) -> tuple[list[float], float]:
    waits, peak = [], 0.0
    with ThreadPoolExecutor(1) as pool:
        doing = pool.submit(work)
        while not waits or not doing.done():
            waits.append(reader.get(PAGE).raise_for_status().elapsed.total_seconds())
            peak = max(peak, site.process.memory_info().rss / 1e6)
            time.sleep(PAUSE_SECONDS)
        doing.result()
    return waits, peak


def main() -> None:
    with leanwall(LEANWALL_COGNITION_EVERY="off") as site:
        site.run("demo", "--students", "3")
        inputs, reader = Inputs(site), site.signed_in("demo:001")
        reader.get(PAGE)
        quiet, _ = waits_during(site, reader, lambda: time.sleep(4))
        usual, unlucky = median(quiet), percentile(quiet, 0.95)
        print(f"quiet: median {usual * 1000:.0f} ms, 95th {unlucky * 1000:.0f} ms")
        for work in (
            inputs.resubmit_and_grade,
            inputs.send_a_million_spaces,
            inputs.import_a_log,
            inputs.open_the_log,
            inputs.delete_the_log,
            inputs.import_a_roster_twice,
            inputs.fill_the_quota,
            inputs.post_while_signed_out,
        ):
            waits, peak = waits_during(site, reader, work)
            middle, tail = median(waits) / usual, percentile(waits, 0.95) / unlucky
            ratios = f"median {middle:.1f} ×, 95th {tail:.1f} ×"
            print(f"{work.__name__}: {len(waits)} pages, {ratios}, {peak:.0f} MB")


if __name__ == "__main__":
    main()
