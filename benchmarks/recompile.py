"""Time recompiling one edited lesson against MkDocs Material's build of the same eight files.

Both run in this process, warm. Ours includes the checks across lessons, the slides and the
sanitising.
"""

import logging
import os
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from mkdocs.commands.build import build
from mkdocs.config import load_config

from course import config
from course.site.startup import open_database

ROUNDS = 7


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lessons = Path(shutil.copytree(config.shipped("lessons"), Path(scratch, "docs")))
        (lessons / "_glossary.md").unlink()
        (settings := Path(scratch, "mkdocs.yml")).write_text("site_name: A\ntheme: material\n")
        os.environ.update(LEANWALL_DATA=scratch, LEANWALL_LESSONS=str(lessons))
        open_database()
        logging.getLogger("mkdocs").setLevel(logging.ERROR)

        from course.catalogue import cache
        from course.markup.lesson import Passage, html_of
        from course.markup.slides import slides_of

        cache.RECHECK_SECONDS = 0
        longest, rounds = max(lessons.rglob("*.md"), key=lambda file: file.stat().st_size), []
        for number in range(1 + ROUNDS):
            longest.write_text(f"{longest.read_text()}\nEdit {number}.\n")
            began = time.perf_counter()
            (lesson,) = (item for item in cache.course().lessons.values() if item.file == longest)
            slides_of(lesson)
            assert f"Edit {number}." in html_of(lesson.all(Passage))
            between = time.perf_counter()
            build(load_config(str(settings)))
            rounds.append((between - began, time.perf_counter() - between))
    ours, theirs = (1000 * median(samples[1:]) for samples in zip(*rounds, strict=True))
    print(f"One lesson {ours:.0f} ms; MkDocs Material {theirs:.0f} ms; ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
