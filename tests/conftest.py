import os

import pytest
from django.db import connection
from hypothesis import settings

from course.agent.embedded.host import HOST
from course.agent.embedded.weights import KNOWN
from course.classroom.models import User
from tests.support.classes import make_class
from tests.support.local_model import LocalModel, write_weights
from tests.support.migrated import copy_migrated_database
from tests.support.postgres import Postgres
from tests.support.provider import Provider

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, because a test of a real server spends much time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start the slow files first, so that no process is left to finish one alone."""
    items.sort(key=_slowness, reverse=True)


def _slowness(item):
    return 2 if "browser" in item.fixturenames else int("Site" in vars(item.module))


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, hand pytest-django a database that needs no migrating."""
    if connection.vendor != "sqlite":
        return False
    copy_migrated_database(connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture
def provider(monkeypatch):
    """A scripted OpenAI-compatible server, set as the model in use."""
    with Provider() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def local_model(monkeypatch, tmp_path):
    """A scripted server in the embedded model's place, with a tiny file for its weights."""
    monkeypatch.setenv("LEANWALL_MODELS", str(tmp_path))
    write_weights(KNOWN["smollm3-3b"].path)
    with LocalModel() as server:
        monkeypatch.setattr(HOST, "ensure", lambda model: (server.url, "placeholder"))
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def no_back_off(monkeypatch):
    monkeypatch.setattr("course.agent.gateway.BACK_OFF", (0, 0, 0))


@pytest.fixture
def student(db, client):
    user = User.objects.create(username="student", name="Pat Placeholder")
    client.force_login(user)
    return user


@pytest.fixture
def other_student(db):
    return User.objects.create(username="other")


@pytest.fixture
def instructor(db):
    return User.objects.create(username="instructor", is_staff=True)


@pytest.fixture
def course_folder(tmp_path, monkeypatch):
    """An empty course that the site serves, and re-reads on every request."""
    folder = tmp_path / "course"
    folder.mkdir()
    monkeypatch.setenv("LEANWALL_LESSONS", str(folder))
    monkeypatch.setattr("course.catalogue.cache.RECHECK_SECONDS", 0)
    return folder


@pytest.fixture
def room(db, course_folder):
    return make_class(course_folder)
