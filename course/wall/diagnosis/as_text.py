"""A diagnosis as the lines that `inspect` prints."""

from collections.abc import Iterator

from course.wall.diagnosis import wording
from course.wall.diagnosis.report import Diagnosis


def as_lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield from wording.notes(diagnosis)
    lists = {"Heaviest blocks": diagnosis.heavy, "Waste and cache breaks": diagnosis.faults}
    for heading, findings in lists.items():
        if findings:
            yield from ("", f"{heading}:")
        for row in wording.rows(diagnosis, findings):
            yield f"  {row.share:>4}  {row.finding.title}"
            yield f"        {row.finding.detail}"
            if row.saving:
                yield f"        Rule: {row.rules}"
                yield f"        Saves {row.saving}. {row.saving.warning}".rstrip()
            else:
                yield f"        {row.advice or f'Rule: {row.rules} (as above)'}"
    if remedy := diagnosis.prescription:
        yield from ("", f"This policy saves {wording.saving_text(diagnosis, remedy)}.")
        yield from (f"  {line}" for line in remedy.policy.rules.splitlines())
    else:
        yield from ("", wording.NO_PRESCRIPTION)
    yield wording.ASSUMPTION
    yield wording.price_text(diagnosis) + ("" if diagnosis.price else " Name one with --model.")
