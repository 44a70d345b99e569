"""Mirror each thought to a Markdown file. The database is the source of truth."""

import logging
import re
from pathlib import Path

import yaml
from filelock import FileLock

from course import config
from course.cognition.models import Thought
from course.site.storage import data_file
from course.wall.wire import Json

FORMAT = 1
THOUGHT_FILE_NAME = re.compile(r"\d{6,}-[a-z_]+\.md")
logger = logging.getLogger(__name__)


def folder() -> Path:
    return config.data_folder() / "thoughts"


def path_of(thought: Thought) -> Path:
    # A class's slug cannot hold a dot, so "site.audit" never clashes with one.
    subfolder = thought.cohort.slug if thought.cohort else "site.audit"
    return folder() / subfolder / f"{thought.id:06}-{thought.type.lower()}.md"


def provenance(thought: Thought) -> Json:
    names = ("id", "type", "task", "trigger", "topic", "strength", "mark")
    sources = ("inputs", "cites", "prior_thoughts", "cited_thoughts")
    return {
        **{name: getattr(thought, name) for name in names},
        "class": thought.cohort.slug if thought.cohort else None,
        "created_at": thought.created_at.isoformat(),
        **{name: getattr(thought, name) for name in sources},
    }


def rewrite() -> None:
    """Write the files that are out of date, and delete those of deleted thoughts."""
    with FileLock(data_file("thoughts.lock")):
        wanted = {path_of(t): _markdown(t) for t in Thought.objects.select_related("cohort")}
        for path in folder().glob("*/*.md"):
            if path not in wanted and THOUGHT_FILE_NAME.fullmatch(path.name):
                path.unlink()
        for path, text in wanted.items():
            if not path.exists() or path.read_bytes() != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text)


def rewrite_quietly() -> None:
    try:
        rewrite()
    except OSError as error:
        logger.warning("The thought files are behind the database: %s.", error.strerror)


def refresh() -> None:
    """Rewrite the files only if this machine has them. Web processes call this.

    On a machine with no worker, nothing would keep a new copy up to date.
    """
    if folder().exists():
        rewrite_quietly()


def _markdown(thought: Thought) -> bytes:
    front = yaml.safe_dump({"format": FORMAT, **provenance(thought)}, sort_keys=False)
    # Escape the text, so that a Markdown viewer finds no link or tag in it.
    body = re.sub(r"([\\<\[])", r"\\\1", thought.content)
    return f"---\n{front}---\n\n{body}\n".encode()
