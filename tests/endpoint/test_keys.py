import re

from django.core import serializers

from course.endpoint.keys import MOST_KEYS
from course.endpoint.models import Key

SHAPE = re.compile(r"sk-leanwall-\w+")


def status_with(client, authorization):
    return client.get("/v1/models", headers={"Authorization": authorization}).status_code


def test_a_key_is_shown_once_stored_hashed_and_revocable(student, client):
    response = client.post("/agent/keys/", {"name": "<laptop>"})
    (secret,) = SHAPE.findall(response.text)
    assert "no-store" in response["Cache-Control"]
    page = client.get("/agent/").text
    assert "&lt;laptop&gt;" in page and not SHAPE.search(page)
    assert secret[-20:] not in serializers.serialize("json", Key.objects.all())

    assert status_with(client, f"Bearer {secret}") == 200
    for wrong in ("", "Bearer", secret, f"Bearer {secret[:-1]}", "Bearer blåbær"):
        assert status_with(client, wrong) == 401
    client.post(f"/agent/keys/{Key.objects.get().id}/revoke/")
    assert status_with(client, f"Bearer {secret}") == 401


def test_one_person_has_only_so_many_keys(student, client):
    Key.objects.bulk_create(Key(owner=student, digest=str(n)) for n in range(MOST_KEYS))
    assert "Revoke one" in client.post("/agent/keys/").text
    assert Key.objects.count() == MOST_KEYS
