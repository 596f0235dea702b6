"""Getting models, as the Models and Ask pages show it. The download and the reader are fakes."""

import dataclasses
import shutil
import threading

import pytest
from playwright.sync_api import expect

from app.api import jobs
from app.api.models import start_preparing
from qgen_model.core.errors import ModelError
from qgen_model.core.folder import PRETRAINED, Card, write_card
from qgen_model.models import catalog
from qgen_model.models.reading import Check, Reading

SLOW = {"timeout": 60_000}


class Downloads:
    """`better` and the reader need 300 MB each. A download stands at half until it may finish."""

    def __init__(self):
        self.missing = {"better", "reader"}
        self.may_finish = threading.Event()
        self.is_offline = False

    def describe(self, model):
        missing = model.name in self.missing
        if model.name not in ("better", "reader"):
            return model
        return dataclasses.replace(model, ready=not missing, download_bytes=300_000_000 * missing)

    def prepare(self, name):
        if self.is_offline:
            raise ModelError("download_failed", "Check the network.")
        while not self.may_finish.wait(0.05):
            yield 0.5, f"Downloading {name}"
        self.missing.remove(name)


@pytest.fixture
def downloads(home, page, monkeypatch):
    shutil.copytree(PRETRAINED / "ace", home / "models" / "better")
    downloads, describe = Downloads(), catalog.describe_model
    monkeypatch.setattr(catalog, "describe_model", lambda path: downloads.describe(describe(path)))
    monkeypatch.setattr(jobs, "_prepare_apart", downloads.prepare)
    yield downloads
    downloads.may_finish.set()


@pytest.fixture
def app(make_app, request):
    return make_app(model="better", **getattr(request, "param", {}))


class ContraryReader:
    """Takes its time, and finds the answer from every wording but the first that it was given."""

    def __init__(self):
        self.may_answer = threading.Event()
        self.misleading = None

    def check(self, document, question, start, end):
        self.may_answer.wait(30)
        self.misleading = self.misleading or question
        if question == self.misleading:
            return Check(Reading(0, 7, document[:7], 0.9), 0.0)
        return Check(Reading(start, end, document[start:end], 0.9), 1.0)

    def check_all(self, cases):
        return [self.check(*case) for case in cases]


def card_of(page, name):
    return page.get_by_role("article", name=name, exact=True)


def start_job(app):
    with app.app_context():
        start_preparing(["better", "reader"])


def test_a_folder_is_listed_with_its_card_and_curves(page, home, assert_accessible):
    name = "<b>100% mine #1"
    shutil.copytree(PRETRAINED / "rules", home / "models" / name)
    card = Card(
        summary="<i>Mine</i>",
        scores={
            "dev": {"bleu": 12.345, "own_measure": 1},
            "test": {"bleu": 11, "invented_name": 0.07},
        },
        curves={"training loss": [(10, 4), (20, 2)], "dev loss": [(20, 3)], "reward": [(5, 0)]},
    )
    write_card(home / "models" / name, card)
    page.goto("/models")
    page.get_by_role("link", name=name).click()
    mine = card_of(page, name)
    expect(mine).to_be_in_viewport()
    expect(mine).to_contain_text("<i>Mine</i>")
    expect(mine.locator("tbody tr")).to_have_text(
        ["BLEU-4 12.35 / 100 11.00 / 100", "Own measure 1.00 –", "Invented name – 0.07%"]
    )
    expect(card_of(page, "ace").get_by_role("row", name="Answerable")).to_contain_text("79.1")
    expect(mine.get_by_role("img")).to_have_count(2)
    expect(mine.get_by_role("img", name="training loss from 4 to 2")).to_be_visible()
    expect(card_of(page, "ace")).to_contain_text("Default")
    assert_accessible(page)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    mine.get_by_role("button", name="Ask with it").click()
    expect(page.locator("#byline")).to_have_text(f"by {name}", **SLOW)


def test_getting_a_model_can_fail_be_cancelled_and_succeed(page, downloads, assert_accessible):
    downloads.is_offline = True
    page.goto("/models")
    better = card_of(page, "better")
    better.get_by_role("button", name="Get it (300 MB)").click()
    expect(better.get_by_role("alert")).to_have_text("Check the network.")

    downloads.is_offline = False
    better.get_by_role("button", name="Try again").click()
    expect(better).to_contain_text("Downloading better")
    page.reload()
    expect(better.get_by_role("progressbar")).to_have_attribute("value", "0.5")
    assert_accessible(page)
    better.get_by_role("button", name="Cancel").click()
    expect(better).to_contain_text("Not downloaded")

    better.get_by_role("button", name="Get it").click()
    expect(better).to_contain_text("Downloading better")
    downloads.may_finish.set()
    expect(better.locator(".badge")).to_have_text(["Ready", "Default"])
    expect(better.get_by_role("button", name="Ask with it")).to_be_focused()


@pytest.mark.parametrize("app", [{"public": True, "operator_token": "t" * 16}], indirect=True)
def test_on_a_public_server_it_takes_the_operators_token(page, downloads):
    downloads.may_finish.set()
    page.goto("/models")
    reader = card_of(page, "reader")
    reader.get_by_role("button", name="Get it").click()
    expect(reader.get_by_role("alert")).to_contain_text("operator's token")
    page.keyboard.type("t" * 16)
    reader.get_by_role("button", name="Get it").click()
    expect(reader.locator(".badge")).to_have_text("Ready")


def test_the_ask_page_answers_meanwhile_then_moves_to_the_better_model_and_the_reader(
    app, page, downloads, assert_accessible
):
    reader = app.extensions["pool"].models["reader"] = ContraryReader()
    start_job(app)
    page.goto("/")
    notice = page.locator("#preparation")
    expect(notice).to_contain_text("Preparing the reader (300 MB) and better (300 MB)")
    expect(page.locator("#byline")).to_have_text("by ace", **SLOW)
    assert_accessible(page)

    downloads.may_finish.set()
    expect(notice).to_contain_text("The default model is now better")
    expect(page.locator("#byline")).to_have_text("by better", **SLOW)
    verdict = page.locator("#verdict")
    expect(verdict).to_contain_text("Answering the question")
    reader.may_answer.set()
    expect(verdict).to_have_text("Found another answer Sailors The reader read it.")
    assert_accessible(page)

    page.get_by_label("Rank wordings by the reader").check()
    expect(verdict).to_contain_text("Answer can be found")
    expect(page.locator("#question")).not_to_have_attribute("aria-label", reader.misleading)
    expect(page.get_by_label("Rank wordings by the reader")).to_be_focused()


def test_without_a_network_the_ask_page_says_why_and_goes_on(app, page, downloads):
    downloads.is_offline = True
    start_job(app)
    page.goto("/")
    expect(page.locator("#preparation")).to_contain_text("Check the network. ace goes on working")
    expect(page.locator("#byline")).to_have_text("by ace", **SLOW)
