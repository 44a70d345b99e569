"""Uploading a log that is packed, or that holds many conversations."""

import gzip
import json
from datetime import timedelta
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from course.cockpit.models import StoredTranscript
from course.home.purge import purge
from course.lab import imports
from course.lab.models import LogConversation, LogImport
from course.wall.formats.archives import zipfile
from tests.support.logs import as_lines, claude_code, inspect_log, random_run
from tests.support.runs import work_off_the_queue

WORDY = gzip.compress(json.dumps([{"role": "user", "content": "brick " * 200_000}]).encode())


def upload(client, data, name="rooms.eval"):
    return client.post("/lab/import/", {"file": SimpleUploadedFile(name, data)})


def evaluation(*steps):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_ZSTANDARD) as archive:
        for id, count in enumerate(steps, 1):
            (sample,) = inspect_log(random_run(id, count))[0]["samples"]
            archive.writestr(f"samples/{id}_epoch_1.json", json.dumps(sample | {"id": id}))
    return file.getvalue()


def test_an_eval_s_samples_are_listed_together_and_deleted_together(room):
    address = upload(room.student, evaluation(1, 4, 2)).url

    def calls(query=""):
        return [row["model_calls"] for row in room.student.get(address + query).context["page"]]

    LogImport.objects.update(created_at=timezone.now() - timedelta(days=2))
    purge()
    assert (calls(), calls("?order=tokens")) == ([2, 5, 3], [5, 3, 2])
    lab = room.student.get("/lab/").text
    assert ("3 conversations" in lab, "sample 1" in lab) == (True, False)
    assert len(room.student.get("/my-work.json").json()["transcripts"]) == 3
    assert room.instructor.get(address).status_code == 404
    room.student.post(f"{address}delete/")
    assert not any(each.objects.exists() for each in (StoredTranscript, LogImport, LogConversation))


def test_a_session_with_a_sub_agent_opens_on_its_main_conversation(room):
    inner = [record | {"isSidechain": True, "agentId": "scout"} for record in session(2, "s")]
    address = upload(room.student, as_lines(session(1, "m") + inner), "session.jsonl").url
    main = StoredTranscript.objects.get(main=None)
    assert (address, main.subagents.count()) == (main.get_absolute_url(), 1)
    assert "sub-agent scout" not in room.student.get("/lab/").text


def session(seed, prefix):
    records = claude_code(random_run(seed, steps=1))
    return [record | {"uuid": prefix + record["uuid"]} for record in records]


def test_a_small_file_that_unpacks_large_goes_to_a_worker_and_counts_in_full(room, settings):
    settings.QUOTA_MB = 1
    address = upload(room.student, WORDY).url
    assert "Waiting for a worker" in room.student.get(address).text
    work_off_the_queue()
    assert "your limit of 1 MB" in room.student.get(address).text
    assert not StoredTranscript.objects.exists()


def test_a_conversation_too_long_for_a_page_names_the_command(room, monkeypatch):
    monkeypatch.setattr(imports, "MAX_STORED", 100)
    assert "leanwall inspect" in upload(room.student, evaluation(1)).text


def test_a_log_that_is_deleted_while_it_waits_is_never_stored(room):
    room.student.post(f"{upload(room.student, WORDY).url}delete/")
    work_off_the_queue()
    assert not StoredTranscript.objects.exists()
