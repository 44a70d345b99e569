"""Python policies, and the builder's form filled in."""

from course.lab.models import SavedPolicy
from course.wall.policy import Policy

BRIEF = """def build_wall(blocks, task):
    for block in blocks:
        if block["brief"]:
            block["text"] = "In brief: " + block["brief"]
    return blocks
"""
BROKEN = "def build_wall(blocks, task):\n    return blocks[0]['nothing']\n"


def save_policy(owner, name="mine", **rules):
    defaults = {"rules": Policy(name=name, **rules).to_json()}
    SavedPolicy.objects.update_or_create(owner=owner, name=name, defaults=defaults)


def as_filled_in(page):
    """What a browser would post from the builder's page, if nothing were changed."""
    values = {field.name: field.value() for field in page.context["form"]}
    given = {name: value for name, value in values.items() if value not in (None, False)}
    return given | {"from": page.context["page"].start.name}
