"""Saving a person's policies, and writing one out as a Python file."""

import json
from itertools import count

from course.classroom import quota
from course.classroom.models import User
from course.lab.models import SavedPolicy
from course.wall.policy import Policy


def save(owner: User, policy: Policy) -> None:
    """Save the policy under its name, in place of any that has that name."""
    replaced = SavedPolicy.objects.filter(owner=owner, name=policy.name)
    freed = sum(len(json.dumps(saved.rules)) for saved in replaced)
    quota.check(owner, len(json.dumps(policy.to_json())) - freed)
    SavedPolicy.objects.update_or_create(
        owner=owner, name=policy.name, defaults={"rules": policy.to_json()}
    )


def would_replace_another(owner: User, policy: Policy) -> bool:
    same_name = SavedPolicy.objects.filter(owner=owner, name=policy.name)
    return any(saved.policy != policy for saved in same_name)


def free_name(owner: User | None, name: str) -> str:
    taken = set(SavedPolicy.objects.filter(owner=owner).values_list("name", flat=True))
    numbered = (f"{name[:35]}-{number}" for number in count(2))
    return next(free for free in numbered if free not in taken) if name in taken else name


def as_python(policy: Policy) -> str:
    """The policy's code. A .py policy has no rules, so a closing comment names any it loses."""
    rules = policy.model_dump(mode="json", exclude_defaults=True, exclude={"name", "code"})
    lost = "".join(f"#   {rule}: {json.dumps(value)}\n" for rule, value in rules.items())
    note = f"\n# These rules are not part of this file. The YAML download has them.\n{lost}"
    return policy.code.rstrip("\n") + "\n" + (note if rules else "")
