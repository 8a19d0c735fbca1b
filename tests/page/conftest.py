import os
import shutil

import histories
import pandas as pd
import pytest

import overlift

ATTACK = """</script><img src=x onerror="document.title='attacked'"> $\\frac{$ <!--"""


@pytest.fixture(scope="session")
def attack():
    return ATTACK


@pytest.fixture(scope="session")
def report(built_once):
    """The report of 30 experiments with a control, on a rate and on a mean for which lower is better."""
    counts = histories.conversions([0.10, 0.10, 0.13], 30, control=True).assign(metric="signup")
    # Too few for a history, so that this metric gets the readout alone.
    waits = histories.means([50, 48, 50], experiments=3, control=True).assign(metric=ATTACK)
    frame = pd.concat([counts, waits])
    frame["headline"] = ("Story " + frame.experiment + " " + frame.arm).mask(frame.experiment == "e00007", ATTACK)
    frame.loc[(frame.experiment == "e00009") & (frame.arm == "v1"), "units"] = 3000
    frame["planned_share"] = 1 / 3
    metrics = {"signup": {"role": "goal"}, ATTACK: {"direction": "lower", "role": "guardrail"}}
    return built_once("page", frame, overlift.report, metrics=metrics)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and os.environ.get("CI") != "true":
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, report):
    """visit(query) opens the report. The test fails on any console error, or any request to another place."""
    complaints, pages = [], []

    def open_page(query="", address=None, **options):
        home = address or (report / "report.html").as_uri()
        page = browser.new_page(**options)
        page.set_default_timeout(20_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on(
            "request",
            lambda request: request.url.startswith((home, "data:")) or complaints.append(request.url),
        )
        page.goto(home + query)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []
