import pytest
from running_app import LAPTOP, chromium, running_app


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def address(folder):
    with running_app(folder) as address:
        yield address


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        context = browser.new_context(viewport=LAPTOP, reduced_motion="reduce")
        context.set_default_timeout(300_000)  # a first solve compiles
        yield context


@pytest.fixture
def page(context):
    """It may raise no error, and ask no other machine for anything."""
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []
