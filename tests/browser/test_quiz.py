import re

import pytest
from playwright.sync_api import expect

from app.examples import EXAMPLES

DOCUMENT = "\n\n".join(example.text for example in EXAMPLES)
PATIENCE = 60_000


def cards(page):
    return page.locator(".quiz-question")


def wordings(page):
    return cards(page).locator("h3").all_inner_texts()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def editor(page):
    """A finished quiz of two questions, of which the first is multiple choice."""
    url = page.request.post("/quiz", data={"document": DOCUMENT, "count": 2}).json()["url"]
    page.goto(url)
    expect(cards(page)).to_have_count(2, timeout=PATIENCE)
    first = page.request.get(f"{url}/questions").json()["questions"][0]
    changes = {"question": "Which <b>one</b>?", "answer": "This", "wrong_answers": ["That", "None"]}
    page.request.patch(f"{url}/questions/{first['id']}", data=changes)
    page.reload()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    return page


def test_from_a_file_to_an_export(page, assert_accessible):
    page.goto("/quiz")
    press(page, "Make the quiz")
    expect(page.get_by_role("alert")).to_contain_text("Paste a document")
    picker = page.locator("input[type=file]")
    picker.set_input_files({"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"no"})
    expect(page.locator("#file-status")).to_contain_text("damaged", timeout=PATIENCE)
    picker.set_input_files({"name": "Mix.txt", "mimeType": "", "buffer": DOCUMENT.encode()})
    expect(page.get_by_label("Title")).to_have_value("Mix")
    page.get_by_label("Questions").fill("3")
    for kind in ("Multiple choice", "Fill in the blank", "True or false", "Matching"):
        page.get_by_label(kind).fill("0")
    page.get_by_label("A term of your own").fill("zebra")
    press(page, "Add")
    page.reload()
    expect(page.get_by_label("zebra")).to_be_checked(timeout=PATIENCE)
    expect(page.locator("#document-text")).to_have_value(DOCUMENT)
    assert_accessible(page)

    press(page, "Make the quiz")
    page.wait_for_url(re.compile(r"/quiz/\w+$"), timeout=PATIENCE)
    page.reload()
    expect(cards(page)).to_have_count(3, timeout=PATIENCE)
    expect(page.locator("#notes")).to_contain_text("QANet")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.locator("#coverage")).to_contain_text("zebra: not in the text")
    page.get_by_role("link", name="Kahoot").click()
    expect(page.locator("#left-out")).to_contain_text("items 1, 2, 3")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "Mix.csv"
    assert wordings(page)[0].replace('"', '""') in download.value.path().read_text("utf-8-sig")

    written = cards(page).filter(has_text="Inspect").first
    question = written.locator("h3").inner_text()
    written.get_by_role("link", name="Inspect").click()
    page.wait_for_url(re.compile("/inspect#"))
    expect(page.locator("main")).to_contain_text(question.split()[-1][:-1], timeout=PATIENCE)


def test_edits_outlast_a_reload(editor, assert_accessible):
    first, second = cards(editor).first, cards(editor).nth(1)
    before = wordings(editor)[1]
    press(second, "Another wording")
    expect(second.locator("h3")).not_to_have_text(before, timeout=PATIENCE)
    press(editor, "Undo")
    expect(second.locator("h3")).to_have_text(before)

    press(second, "Edit")
    second.get_by_label("Question").fill("Mine?")
    assert_accessible(editor)
    press(second, "Save")
    press(second, "Move up")
    expect(first.locator("h3")).to_have_text("Mine?")
    expect(first.get_by_role("button", name="Move up")).to_be_focused()
    press(first, "Remove")
    expect(cards(editor)).to_have_count(1)
    press(editor, "Undo")
    expect(cards(editor)).to_have_count(2)

    start = DOCUMENT.index("torches")
    select = "(text, start) => { text.focus(); text.setSelectionRange(start, start + 7); }"
    editor.locator("#document-text").evaluate(select, start)
    press(editor, "Add a question")
    expect(cards(editor).nth(2).locator("mark")).to_have_text("torches", timeout=PATIENCE)
    editor.reload()
    expect(cards(editor)).to_have_count(3)
    assert wordings(editor)[:2] == ["Mine?", "Which <b>one</b>?"]


def test_practice_and_the_sheet(editor, new_page, assert_accessible):
    answer = cards(editor).nth(1).locator("mark").inner_text()
    student = new_page(viewport={"width": 360, "height": 700})
    student.goto(editor.url)
    expect(cards(student)).to_have_count(2)
    expect(student.get_by_role("button", name="Edit")).to_have_count(0)
    assert student.evaluate("document.documentElement.scrollWidth") <= 360

    press(editor, "Share with students")
    student.goto(editor.get_by_label("The students' link").input_value())
    student.route("**/practice/*/*", lambda route: route.abort(), times=1)
    press(student, "None")
    expect(student.get_by_role("alert")).to_contain_text("cannot be reached")
    student.get_by_role("button", name="That").press("Enter")
    expect(student.locator("#practice")).to_contain_text("The answer is This")
    student.reload()
    expect(student.locator("#practice")).to_contain_text("The answer is This")
    assert_accessible(student)
    student.get_by_role("button", name="Next").dblclick()
    student.reload()
    student.get_by_label("Your answer").fill(answer.upper())
    student.keyboard.press("Enter")
    press(student, "Next")
    expect(student.get_by_role("heading", name="1 of 2 right")).to_be_visible()
    press(student, "Try the missed ones again")
    expect(student.locator("#practice")).to_contain_text("Question 1 of 1")

    student.goto(editor.url)
    student.get_by_role("link", name="Print").click()
    choices = student.locator(".quiz-sheet ol ol li").all_inner_texts()
    expect(student.locator("#key strong")).to_have_text(
        [f"{'ABC'[choices.index('This')]}. This", answer]
    )
    assert_accessible(student)
    student.get_by_label("The key").uncheck()
    expect(student.locator("#key")).to_be_hidden()


def test_no_slip_loses_work(editor):
    first, before = cards(editor).first, wordings(editor)
    first.get_by_role("button", name="Remove").dblclick()
    expect(editor.locator("#toast")).to_contain_text("removed")
    assert wordings(editor) == before[1:]
    first.get_by_role("button", name="Remove").press("Enter")
    for left in (0, 1):
        expect(cards(editor)).to_have_count(left)
        editor.get_by_role("button", name="Undo").press("Enter")
    expect(cards(editor).locator("h3")).to_have_text(before)

    press(first, "Move down")
    expect(cards(editor).locator("h3")).to_have_text(before[::-1])
    press(editor, "Best first")
    expect(cards(editor).locator("h3")).to_have_text(before)
    press(editor, "Undo")
    expect(cards(editor).locator("h3")).to_have_text(before[::-1])

    press(first, "Edit")
    first.get_by_label("Question").fill("Half typed")
    editor.once("dialog", lambda dialog: dialog.accept())
    editor.get_by_role("link", name="Print").click()
    editor.wait_for_url("**/sheet")
    editor.go_back()
    expect(first.get_by_label("Question")).to_have_value("Half typed")

    other = editor.request.get(f"{editor.url}/questions").json()["questions"][0]["id"]
    elsewhere = {"question": "From another tab?", "wrong_answers": ["Kept"]}
    editor.request.patch(f"{editor.url}/questions/{other}", data=elsewhere)
    press(first, "Save")
    expect(first.get_by_role("alert")).to_contain_text("From another tab?")
    first.get_by_role("button", name="Save").press("Enter")
    expect(first.locator("h3")).to_have_text("Half typed")
    expect(first).to_contain_text("Kept")


def test_the_page_follows_its_job_through_an_outage(editor):
    editor.route("**/api/jobs/*", lambda route: route.fulfill(status=502))
    editor.get_by_label("Write", exact=False).first.fill("1")
    press(editor, "Write more questions")
    expect(editor.locator("#job")).to_contain_text("cannot be reached")
    editor.unroute("**/api/jobs/*")
    expect(cards(editor)).to_have_count(3, timeout=PATIENCE)
