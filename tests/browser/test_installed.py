import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driving import dashboard
from tests.helpers import COMMAND, ROOT


@pytest.mark.slow
def test_the_wheel_opens_the_same_dashboard(open_tab, tmp_path, monkeypatch):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    where = [sys.executable, "-c", "import recommender; print(recommender.__file__)"]
    assert str(tmp_path) in subprocess.check_output(where, cwd=tmp_path, text=True)

    with dashboard(tmp_path, COMMAND) as (url, _):
        page = open_tab(url)
        expect(page.locator(".head")).to_contain_text("31 papers")
        rank = page.get_by_role("button", name="Rank", exact=True)
        expect(rank).to_have_css("background-color", "rgb(15, 118, 110)")
    log = (tmp_path / "server.log").read_text()
    assert url in log and "Network URL" not in log and "usage statistics" not in log
