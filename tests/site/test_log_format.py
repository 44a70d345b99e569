import logging

from django.test import Client

from course.site.log_format import RedactingFormatter


def test_a_bug_is_logged_with_its_place_and_without_words_or_tokens(db, caplog, monkeypatch):
    def broken(token):
        raise KeyError(" ".join(["a", "student's", "words"]))

    monkeypatch.setattr("course.classroom.links.redeem", broken)
    caplog.handler.setFormatter(RedactingFormatter())
    with caplog.at_level(logging.ERROR):
        page = Client(raise_request_exception=False).get(
            "/sign-in/SECRET/", HTTP_ACCEPT="text/html"
        )
    assert (page.status_code, "saved work is safe" in page.text) == (500, True)
    assert "/sign-in/<str:token>/" in caplog.text
    assert "in broken" in caplog.text
    assert "SECRET" not in caplog.text
    assert "student's words" not in caplog.text


def test_a_key_is_taken_out_of_a_log_line(caplog, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "placeholder-key")
    caplog.handler.setFormatter(RedactingFormatter())
    logging.getLogger("a.library").warning("Refused: %s", "placeholder-key")
    assert caplog.text.endswith("Refused: [key]\n")
