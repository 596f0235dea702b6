"""The Ask page in a real browser, on the shipped model. No test depends on a wording."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from app.errors import RequestError
from app.examples import EXAMPLES

MILL = "The mill opened in 1921 and made paper. The bridge, also finished in 1921, carried a tram."
ROCKETS = "🚀🚀 Launch notes 𝔸: the probe reached Saturn in 2004 after a seven-year flight."
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Where a stretch of the text is on the screen. Offsets count UTF-16 units.
BOX_OF = """([start, end]) => {
  const walker = document.createTreeWalker(document.querySelector(".surface-ruler"), 4);
  while (start >= walker.nextNode().length) {
    start -= walker.currentNode.length;
    end -= walker.currentNode.length;
  }
  const range = new Range();
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, end);
  return range.getBoundingClientRect().toJSON();
}"""


def units(text):
    return len(text.encode("utf-16-le")) // 2


def surface(page):
    return page.get_by_role("textbox", name="Document")


def box_of(page, start, end):
    text = surface(page).input_value()
    return page.evaluate(BOX_OF, [units(text[:start]), units(text[:end])])


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def lies_on(mark, box):
    return middle(mark.bounding_box()) == pytest.approx(middle(box), abs=2)


def drag_over(page, words):
    """Select the last place where these words stand, with the mouse."""
    start = surface(page).input_value().rindex(words)
    box = box_of(page, start, start + len(words))
    page.mouse.move(box["left"] + 1, middle(box)[1])
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle(box)[1], steps=2)
    page.mouse.up()


def expect_answered(page, answer):
    expect(page.locator("#answer")).to_have_text(answer, timeout=60_000)
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false", timeout=60_000)
    expect(page.locator("#question .word").first).to_be_visible()


def ask(page, words):
    with page.expect_response("**/api/generate") as response:
        drag_over(page, words)
    reply = response.value.json()
    expect_answered(page, reply["answer"]["text"])
    return reply


def open_page(page, text=None):
    page.goto("/")
    expect_answered(page, EXAMPLES[0].answers[0])
    if text is not None:
        surface(page).fill(text)


def paste(page, **kinds):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="New text").click()
    page.evaluate(
        "(kinds) => navigator.clipboard.write([new ClipboardItem(kinds)])",
        {f"text/{kind}": value for kind, value in kinds.items()},
    )
    page.keyboard.press("ControlOrMeta+V")


def test_the_page_opens_on_an_answered_example(page, assert_accessible):
    open_page(page)
    expect(surface(page)).to_have_value(EXAMPLES[0].text)
    expect(page.locator("#byline")).to_have_text("by ace")
    expect(page.locator(".surface .source")).to_have_count(1)
    expect(page.locator("#verdict")).to_contain_text("QANet read it")
    expect(page.get_by_label("Rank wordings by the reader")).to_be_enabled()
    assert_accessible(page)

    page.get_by_role("button", name=EXAMPLES[1].title).click()
    expect_answered(page, EXAMPLES[1].answers[0])
    page.get_by_role("button", name="New text").click()
    expect(page.get_by_text("Start with some text")).to_be_visible()
    assert_accessible(page)


def test_the_mouse_selects_the_very_occurrence_and_the_trace_runs_both_ways(page):
    open_page(page, MILL)
    reply = ask(page, "1921")
    assert reply["answer"]["start"] == MILL.rindex("1921")
    tokens = reply["questions"][0]["tokens"]
    words = page.locator("#question .word")
    expect(words).to_have_text([token["text"] for token in tokens])
    for token, word in zip(tokens, words.all(), strict=True):
        assert ("generated" in word.get_attribute("class")) == (token["copied_from"] is None)
        switch = word.locator(".switch-bar").evaluate(
            "bar => bar.style.getPropertyValue('--switch')"
        )
        assert float(switch) == pytest.approx(token["switch"])

    index = next(index for index, token in enumerate(tokens) if token["copied_from"] is not None)
    origin = box_of(page, **reply["source"][tokens[index]["copied_from"]])
    words.nth(index).hover()
    assert lies_on(page.locator(".surface .source"), origin)
    expect(page.locator(".surface .attention").first).to_be_visible()
    expect(page.locator("#explanation")).to_contain_text("likely")

    page.mouse.move(*middle(origin))
    expect(page.locator("#explanation")).to_contain_text("was copied into the question")
    assert words.nth(index).evaluate("word => word.style.getPropertyValue('--weight')") == "1"


def test_the_keyboard_selects_and_walks_the_question(page):
    open_page(page, ROCKETS)
    for _ in " in 2004 after a seven-year flight.":
        page.keyboard.press("ArrowLeft")
    for _ in "Saturn":
        page.keyboard.press("Shift+ArrowLeft")
    expect_answered(page, "Saturn")

    words = page.locator("#question .word")
    for _ in range(3 + len(EXAMPLES)):
        page.keyboard.press("Tab")
    expect(words.first).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(words.nth(1)).to_be_focused()
    expect(page.locator("#explanation strong")).to_have_text(words.nth(1).inner_text())


def test_offsets_count_code_points_in_both_directions(page):
    open_page(page, ROCKETS)
    start = ROCKETS.index("Saturn")
    assert ask(page, "atur")["answer"] == {"start": start, "end": start + 6, "text": "Saturn"}
    assert lies_on(page.locator(".surface .answer"), box_of(page, start, start + 6))


def test_pasted_line_ends_and_rich_text_become_plain_text(page):
    plain = "The <script>alert(1)</script> tag\r\nruns {{ code }}.\r\n\r\nIt dates from 1995."
    open_page(page)
    paste(page, plain=plain, html="<h1>Other</h1><img alt=Picture>")
    expect(surface(page)).to_have_value(plain.replace("\r", ""))
    assert ask(page, "1995")["answer"]["text"] == "1995"
    ask(page, "<script>alert(1)</script>")
    expect(page.locator("#answer")).to_contain_text("script>alert(1)</script")
    expect(page.locator(".ask :is(script, img)")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_document_of_200000_characters(page, separator):
    text = separator.join([MILL] * 2300 + [ROCKETS])
    open_page(page)
    paste(page, plain=text)
    expect(page.get_by_text("Select a name, a number or a phrase")).to_be_visible()
    start = text.index("Saturn")
    # A drag near the edge would scroll the rest of the way, and take the selection with it.
    page.locator(".surface").evaluate("surface => { surface.scrollTop = surface.scrollHeight }")
    assert ask(page, "Saturn")["answer"]["start"] == start > 200_000
    assert lies_on(page.locator(".surface .answer"), box_of(page, start, start + 6))

    link = parse_qs(urlsplit(page.locator("#inspect").get_attribute("href")).fragment)
    (excerpt,), (first,), (last,) = link["document"], link["start"], link["end"]
    assert excerpt[int(first) : int(last)] == "Saturn" and len(excerpt) < 25_000
    page.reload()
    expect_answered(page, "Saturn")
    expect(page.locator(".surface .answer")).to_be_in_viewport()


def test_a_late_reply_never_replaces_a_newer_one(page):
    open_page(page, MILL)
    # Even where a request cannot be called back, as when its reply is already on the way.
    page.evaluate(
        """() => {
          const send = fetch;
          window.fetch = async (address, options) => {
            if (!address.endsWith("/generate") || window.held) return send(address, options);
            window.held = true;
            const response = await send(address, { ...options, signal: null });
            await new Promise((resolve) => (window.release = resolve));
            return response;
          };
        }"""
    )
    with page.expect_response("**/api/generate"):
        drag_over(page, "paper")
    ask(page, "tram")
    page.evaluate("() => { release(); return new Promise((resolve) => setTimeout(resolve, 200)); }")
    expect_answered(page, "tram")


def test_the_answer_follows_an_edit_and_ends_with_its_words(page):
    open_page(page, MILL)
    ask(page, "tram")
    page.keyboard.press("ControlOrMeta+Home")
    with page.expect_response("**/api/generate") as response:
        page.keyboard.insert_text("🚋 News. ")
    assert response.value.json()["answer"]["start"] == MILL.index("tram") + 8
    page.keyboard.press("ControlOrMeta+End")
    for _ in "m.":
        page.keyboard.press("Backspace")
    expect(page.get_by_text("Select a name, a number or a phrase")).to_be_visible()
    expect(page.locator(".surface .answer")).to_have_count(0)


@pytest.mark.slow
def test_the_text_outlives_an_error_a_reload_and_an_example(page, assert_accessible):
    open_page(page, MILL)
    page.route("**/api/generate", lambda route: route.abort(), times=1)
    drag_over(page, "paper")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert_accessible(page)
    page.get_by_role("button", name="Try again").click()
    expect_answered(page, "paper")
    expect(page.locator("#question .word").first).to_be_focused()

    page.get_by_role("button", name=EXAMPLES[2].title).click()
    page.reload()
    page.get_by_role("button", name="Back to your text").click()
    expect(surface(page)).to_have_value(MILL)
    expect_answered(page, "paper")


def test_a_refusal_and_a_warning_say_what_to_do(page):
    open_page(page, MILL * 12)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ControlOrMeta+Shift+Home")
    expect(page.get_by_role("alert")).to_contain_text("Select a shorter answer")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    surface(page).fill(MILL)
    ask(page, "and")
    expect(page.locator("#warnings")).to_contain_text("unlikely to be an answer")


def test_a_busy_server_is_named_and_tried_again(app, page, monkeypatch):
    def refuse(*_):
        raise RequestError(503, "busy", "The models are busy.", retry_after=1)

    open_page(page, MILL)
    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["pool"], "lend", refuse)
        drag_over(page, "paper")
        expect(page.locator("#placeholder")).to_contain_text("busy. Trying again")
    expect_answered(page, "paper")


def test_another_wording_is_traced_inspected_and_added_to_a_quiz(page):
    open_page(page, MILL)
    other = ask(page, "1921")["questions"][1]
    page.get_by_role("button", name=other["text"], exact=True).click()
    expect(page.locator("#question .word")).to_have_text([each["text"] for each in other["tokens"]])
    link = parse_qs(urlsplit(page.locator("#inspect").get_attribute("href")).fragment)
    assert (link["document"], link["question"]) == ([MILL], [other["text"]])

    page.get_by_role("button", name="Add to quiz").click()
    expect(page.locator("#quiz-status")).to_contain_text("1 question")
    page.locator("#quiz-status a").click()
    expect(page).to_have_url(re.compile("/quiz/"))


def test_a_question_is_steered_and_inspect_opens_that_very_question(page):
    open_page(page)
    question = page.locator("#question")
    own = question.get_attribute("aria-label")
    word = next(
        chip.get_attribute("data-key")
        for chip in page.locator("#question-words button").all()
        if not own.startswith(chip.get_attribute("data-key"))
    )
    chip = page.locator(f"#question-words [data-key={word}]")
    chip.click()
    expect(question.locator(".word").first).to_have_text(word)
    expect(chip).to_be_focused()
    chip.click()
    expect(question).to_have_attribute("aria-label", own)

    chip.click()
    expect(chip).to_have_attribute("aria-pressed", "true")
    page.locator("#wordings button").first.click()
    shown = question.get_attribute("aria-label")
    page.locator("#inspect").click()
    expect(page.locator(".entry.chosen .traced")).to_have_accessible_name(shown)


def test_a_file_is_opened_and_its_suggestions_ask(page):
    open_page(page, MILL)
    chooser = page.locator("input[type=file]")
    chooser.set_input_files({"name": "a.pdf", "mimeType": "", "buffer": b"%PDF-1.7 cut short"})
    expect(page.get_by_role("alert")).to_be_visible(timeout=30_000)
    expect(surface(page)).to_have_value(MILL)

    with page.expect_response("**/api/suggest") as response:
        chooser.set_input_files({"name": "a.txt", "mimeType": "", "buffer": ROCKETS.encode()})
        expect(surface(page)).to_have_value(re.compile("Saturn"), timeout=30_000)
    first, second, *_ = response.value.json()["answers"]
    expect(page.locator(".surface .suggestion").first).to_be_visible()
    page.mouse.click(*middle(box_of(page, first["start"], first["start"] + 2)))
    expect_answered(page, first["text"])
    page.get_by_role("button", name="Next suggestion").click()
    expect_answered(page, second["text"])
    page.get_by_label("Suggest answers").uncheck()
    expect(page.locator(".surface .suggestion")).to_have_count(0)


def test_a_model_without_a_trace_says_so_and_stays_chosen(page):
    open_page(page)
    page.get_by_role("combobox", name="Model").select_option("rules")
    page.reload()
    expect(page.locator("#byline")).to_have_text("by rules", timeout=60_000)
    expect(page.locator("#legend")).to_contain_text("gives no probabilities")
    expect(page.locator("#question .switch-bar")).to_have_count(0)


def test_on_a_phone_nothing_spills_and_a_tap_traces(new_page, assert_accessible):
    page = new_page(**PHONE)
    open_page(page, f"The key {'9f86d081' * 12} was retired in 2019.")
    surface(page).evaluate("field => field.setSelectionRange(8, 104)")
    expect_answered(page, "9f86d081" * 12)
    page.locator("#question .word").first.tap()
    expect(page.locator("#explanation")).to_contain_text("likely")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert_accessible(page)


def test_a_suggestion_in_view_and_a_recent_answer_need_no_request(page, work_ahead):
    open_page(page, MILL)
    recent = ask(page, "and")
    work_ahead()
    with page.expect_response(lambda reply: "/ahead" in reply.url and reply.status == 200) as got:
        ask(page, "The mill")
    page.route("**/api/generate", lambda route: route.abort())
    for reply in (got.value.json(), recent):
        box = box_of(page, reply["answer"]["start"], reply["answer"]["end"])
        drag_over(page, "and") if reply is recent else page.mouse.click(*middle(box))
        expect_answered(page, reply["answer"]["text"])
        expect(page.locator("#question .word")).to_have_count(len(reply["questions"][0]["tokens"]))

    surface(page).press("End")
    page.keyboard.insert_text(" It fell.")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
