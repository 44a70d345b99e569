"""Marking the views that may run a learner's code, so that no other page waits for them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from django.urls import Resolver404, resolve

View = TypeVar("View", bound=Callable[..., Any])


def runs_code(view: View) -> View:
    """Serve this view on the threads that are kept for waiting on the sandbox."""
    vars(view)["runs_code"] = True
    return view


@lru_cache(maxsize=1024)
def may_run_code(path: str) -> bool:
    try:
        return hasattr(resolve(path).func, "runs_code")
    except Resolver404:
        return False
