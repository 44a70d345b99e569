import os

import pytest

IN_CI = bool(os.environ.get("CI"))


def require(present, reason):
    """A newcomer's machine may lack a browser or a database. CI may not."""
    if not present:
        (pytest.fail if IN_CI else pytest.skip)(reason)
