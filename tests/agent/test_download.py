import pytest

from course.agent.embedded import download
from course.agent.embedded.weights import KNOWN
from tests.support.hub import Hub

WEIGHTS = KNOWN["smollm3-3b"]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANWALL_MODELS", str(tmp_path))
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    with Hub() as server:
        monkeypatch.setattr(download, "hf_hub_url", lambda repo, name: f"{server.url}/{name}")
        yield server


def pull():
    reports = []
    download.pull(WEIGHTS, lambda stage, done, total: reports.append((done, total)))
    return reports


def test_the_model_is_fetched_once_with_progress(hub):
    assert pull()[-1] == (len(hub.content), len(hub.content))
    assert WEIGHTS.path.read_bytes() == hub.content
    assert pull() == []


def test_an_interrupted_download_goes_on_from_where_it_stopped(hub):
    hub.most = 100_000
    with pytest.raises(download.DownloadError, match="interrupted"):
        pull()
    assert not WEIGHTS.path.exists()

    hub.most = None
    pull()
    assert hub.starts == [0, 100_000, 200_000]
    assert WEIGHTS.path.read_bytes() == hub.content


def test_a_damaged_download_is_discarded(hub):
    hub.etag = "f" * 64
    with pytest.raises(download.DownloadError, match="damaged"):
        pull()
    assert not list(WEIGHTS.path.parent.rglob("*.gguf"))


def test_a_refusal_says_what_to_use_instead(hub):
    hub.status = 403
    with pytest.raises(download.HubRefusedError, match="LEANWALL_MODEL"):
        pull()
