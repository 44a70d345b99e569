import hashlib

from tests.support.loopback import LoopbackServer, send


class Hub(LoopbackServer):
    """Serves one file as the model hub does. `most` cuts every reply short at that many bytes."""

    def __init__(self):
        self.content = bytes(range(256)) * 4000
        self.etag = hashlib.sha256(self.content).hexdigest()
        self.most = None
        self.status = 200
        self.starts = []

    def handle(self, request):
        headers = {"ETag": f'"{self.etag}"', "X-Repo-Commit": "0" * 40}
        if request.command == "HEAD":
            return send(request, self.status, self.content, headers)
        start = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        self.starts.append(start)
        rest = self.content[start:]
        return send(request, 206, rest[: self.most], headers, length=len(rest))
