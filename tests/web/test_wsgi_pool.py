import asyncio
from io import BytesIO

import httpx
import pytest
from django.http import FileResponse, HttpResponse

from course.web.wsgi_pool import WSGIPool

CONTENT = bytes(range(256)) * 100


@pytest.mark.parametrize("respond", [HttpResponse, lambda body: FileResponse(BytesIO(body))])
def test_a_page_or_a_file_is_sent_whole_and_then_closed(respond, db):
    made = []

    def handler(environ, start_response):
        made.append(respond(environ["wsgi.input"].read()))
        start_response("201 Created", [("Set-Cookie", " a=1"), ("Set-Cookie", " b=2")])
        return made[0]

    async def ask():
        transport = httpx.ASGITransport(WSGIPool(handler, workers=1))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post("http://site.example/", content=CONTENT)

    response = asyncio.run(ask())
    assert (response.status_code, response.content) == (201, CONTENT)
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]
    assert made[0].closed
