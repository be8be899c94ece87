import json
import os
import shutil
import ssl
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from pydantic import TypeAdapter

from recommender import Recommender, ShortlistError, read_papers
from recommender.embedding import model
from recommender.importing import sample as bundled
from recommender.library import Library, backup_format, steering
from recommender.sources import feeds, http
from recommender.storage import profiles
from tests.conference import conference_papers
from tests.helpers import MONDAY, ROOT, SERVICES, lacking, workspace_of
from tests.mock_site import MockSite

NOT_BACKED_UP = {"proposal", "pasted", "obsidian folder", "pdf folder"}  # of the preferences
PREFERENCES = TypeAdapter(backup_format.Preferences)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # tests start many processes, which import the same
bundled.sample = cache(bundled.sample)  # nearly every test's library starts with it


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder of the test's own, no model, and no way to a real service."""
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SHORTLIST_MODEL", "off")
    monkeypatch.setenv("SHORTLIST_OFFLINE", "1")
    monkeypatch.delenv("SHORTLIST_OPENALEX_KEY", raising=False)
    monkeypatch.delenv("SHORTLIST_SMTP_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def every_preference_fits_a_backup(monkeypatch):
    """A backup would leave out one that it does not list, or be refused for its value."""
    store = profiles.prefer

    def prefer(db, profile, collection, name, value):
        if name not in NOT_BACKED_UP:
            assert name in backup_format.Preferences.__annotations__
            PREFERENCES.validate_python(json.loads(json.dumps({name: value})))
        store(db, profile, collection, name, value)

    monkeypatch.setattr(profiles, "prefer", prefer)


@pytest.fixture
def site(monkeypatch, waits):
    """One server on loopback that stands in for every service."""
    with MockSite() as mock:
        monkeypatch.delenv("SHORTLIST_OFFLINE")
        for service in SERVICES:
            monkeypatch.setenv(f"SHORTLIST_{service}_URL", mock.url)
        yield mock


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed one for loopback: its file, and a server's TLS context."""
    if sys.platform != "linux" or not shutil.which("openssl"):
        pytest.skip("needs Linux and openssl")
    own, key = (tmp_path_factory.mktemp("tls") / name for name in ("own.pem", "key.pem"))
    request = "openssl req -x509 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", own], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(own, key)
    return own, tls


@pytest.fixture
def waits(monkeypatch):
    """The client's waits, which pass on its own clock and take no time."""
    waits, clock = [], http.time.monotonic

    class Time:
        sleep = waits.append
        monotonic = staticmethod(lambda: clock() + sum(waits))

    monkeypatch.setattr(http, "time", Time)
    monkeypatch.setattr(http, "_next_turn", {})
    return waits


@pytest.fixture
def pauses(waits, monkeypatch):
    """The same, for a client that gives up soon. Today is MONDAY."""
    monkeypatch.setattr(http, "SILENCE_LIMIT", 0.5)
    monkeypatch.setattr(feeds, "today", lambda: MONDAY)
    return waits


@pytest.fixture
def library(home):
    opened = Library()
    yield opened
    opened.database.close()


@pytest.fixture
def reader(library):
    steering.set_interests(workspace_of(library), "birds\nboats")


@pytest.fixture(scope="session")
def sample():
    return bundled.sample().result.papers


@pytest.fixture(scope="session")
def seeds():
    """The sample's abstracts as their files have them, without titles."""
    return [p for path in sorted(ROOT.glob("seeds/*.txt")) for p in read_papers(path).papers]


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("SHORTLIST_TEST_DATA", ROOT.parent / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the full corpora and exports; set SHORTLIST_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def icml(shared):
    return read_papers(shared / "corpora" / "icml2026.jsonl").papers


@pytest.fixture(scope="session")
def conference(icml):
    return Recommender(icml)


@pytest.fixture(scope="session")
def made_up_conference():
    return Recommender(conference_papers())


@pytest.fixture(scope="session")
def model_folder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHORTLIST_MODEL", "")
        patch.setenv("SHORTLIST_OFFLINE", "0")
        try:
            model.load_model()
        except ShortlistError as error:
            lacking(str(error))
    from huggingface_hub import try_to_load_from_cache

    return Path(
        try_to_load_from_cache(model.NAME, "tokenizer.json", revision=model.REVISION)
    ).parent


@pytest.fixture
def with_model(model_folder, monkeypatch):
    monkeypatch.delenv("SHORTLIST_MODEL")


@pytest.fixture
def shortlist(monkeypatch, capsys):
    """Runs the command in this process, and returns (status, output, errors)."""
    from recommender.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shortlist", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def ranked(shortlist):
    """Runs a command with --format json, and returns its items."""
    return lambda *arguments: json.loads(shortlist(*arguments, "--format", "json")[1])
