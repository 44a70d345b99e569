import re
from urllib.parse import unquote

import pytest

from course.catalogue.models import Release
from course.home.static_site import export_site
from course.lib.errors import BadInputError
from tests.support.talks import LESSON


def test_every_link_in_an_export_leads_to_a_file_and_nothing_private_is_in_it(room, tmp_path):
    (room.file.parent / "spoken.md").write_text(LESSON)
    (room.file.parent / "held.md").write_text("# HELD BACK")
    Release.objects.create(cohort=room.cohort, lesson_slug="held", hidden=True)
    export_site(site := tmp_path / "site")
    pages = {page: page.read_text() for page in site.rglob("*.html")}
    assert site / "lessons/spoken/cockpit/chat-2.html" in pages
    assert any(page.parent.parent.name == "transcripts" for page in pages)
    for page, html in pages.items():
        assert not re.search(
            "FOR STAFF ONLY|WORKED ANSWER|HELD BACK|csrfmiddleware|data-ticket", html
        )
        for link in re.findall(r' (?:href|src|hx-get)="([^"#?]+)', html):
            assert (page.parent / unquote(link)).is_file(), (page, link)


def test_an_export_replaces_an_earlier_one_and_nothing_else(room, tmp_path):
    export_site(site := tmp_path / "site")
    room.file.rename(room.file.with_name("renamed.md"))
    export_site(site)
    assert [path.name for path in (site / "lessons").iterdir()] == ["renamed"]
    with pytest.raises(BadInputError, match="not an earlier export"):
        export_site(tmp_path)
