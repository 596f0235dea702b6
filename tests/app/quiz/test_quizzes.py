import csv
import io

import pytest
import sqlalchemy as sa

from app.database import session
from app.examples import EXAMPLES
from app.jobs import running
from app.limits import StoredSize
from app.quiz import quizzes
from app.quiz.tables import StoredQuestion
from qgen_model.models.reading import Check, Reading
from qgen_model.quiz.exports import format_names
from qgen_model.quiz.making import QuizMaker

DOCUMENT = "\n\n".join(example.text for example in EXAMPLES)


def start(client, **fields):
    reply = client.post("/quiz", json={"document": DOCUMENT, "count": 3} | fields)
    assert reply.status_code == 201, reply.json
    return reply.json


def state(client, quiz):
    return client.get(f"{quiz['url']}/questions").json


def ids(quiz):
    return [item["id"] for item in quiz["questions"]]


def first_url(quiz):
    return f"{quiz['url']}/questions/{ids(quiz)[0]}"


def code(reply):
    return reply.status_code, reply.json["error"]["code"]


@pytest.fixture
def quiz(client, run_jobs):
    started = start(client, title="Unit 1/2: <b>é</b>")
    run_jobs()
    return state(client, started)


@pytest.fixture
def after_first_question(monkeypatch):
    """Has a job call a function once its first question is saved."""
    questions = QuizMaker.questions

    def arrange(act):
        def interrupted(*arguments):
            monkeypatch.setattr(QuizMaker, "questions", questions)
            written = questions(*arguments)
            yield next(written)
            second = next(written)
            act()
            yield second
            yield from written

        monkeypatch.setattr(QuizMaker, "questions", interrupted)

    return arrange


def test_a_job_writes_questions_that_qanet_checks_until_the_reader_is_ready(client, quiz):
    assert quiz["job"]["result"] == {"written": 3, "wanted": 3}
    for item in quiz["questions"]:
        assert DOCUMENT.startswith(item["answer"], item["offset"] + item["span"]["start"])
        assert (item["found"], item["reader"]) == (True, "qanet")
    for path in ("/quiz", quiz["url"], f"{quiz['url']}/practice", f"{quiz['url']}/sheet"):
        page = client.get(path).text
        assert "Unit 1/2: &lt;b&gt;" in page
        assert "<b>" not in page


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"document": " 1 2 3 "}, (422, "no_prose")),
        ({"document": "a" * 1_000_001}, (422, "invalid_request")),
        ({"count": 101}, (422, "invalid_request")),
        ({"title": " "}, (422, "invalid_request")),
        ({"model": "nobody"}, (404, "unknown_model")),
        ({"model": "answers"}, (422, "not_a_generator")),
    ],
)
def test_a_refused_quiz_leaves_nothing(client, fields, expected):
    assert code(client.post("/quiz", json={"document": DOCUMENT} | fields)) == expected
    assert "Your quizzes" not in client.get("/quiz").text


def test_cancelling_keeps_what_was_written(app, client, run_jobs, after_first_question):
    quiz = start(client)

    def cancel():
        with app.app_context():
            assert len(ids(state(client, quiz))) == 1
            assert code(client.post(f"{quiz['url']}/more", json={})) == (409, "quiz_busy")
            client.post(f"/api/jobs/{quiz['job']['id']}/cancel")

    after_first_question(cancel)
    run_jobs()
    ended = state(client, quiz)
    assert (ended["job"]["state"], len(ids(ended))) == ("cancelled", 1)


def test_an_interrupted_job_goes_on(client, run_jobs, after_first_question):
    def pause():
        raise running.Paused

    quiz = start(client)
    after_first_question(pause)
    run_jobs()
    assert len({item["question"] for item in state(client, quiz)["questions"]}) == 3
    assert len(ids(state(client, quiz))) == 3


def test_deleting_under_a_job_leaves_nothing(app, client, run_jobs, after_first_question, caplog):
    quiz = start(client)

    def delete():
        with app.app_context():
            assert client.delete(quiz["url"]).status_code == 204

    after_first_question(delete)
    run_jobs()
    assert client.get(quiz["url"]).status_code == 404
    assert "Unexpected" not in caplog.text
    with app.app_context():
        assert not session.scalars(sa.select(StoredQuestion)).all()
        assert not session.scalars(sa.select(StoredSize)).all()


def test_editing_has_the_reader_check_the_new_wording(app, client, quiz):
    class Reader:
        def check(self, document, question, start, end):
            return Check(Reading(0, 7, "Sailors", 0.5), 0.0)

    app.extensions["pool"].models["reader"] = Reader()
    changes = {"question": " Who\nsailed? ", "answer": "We", "wrong_answers": ["They", "You"]}
    item = client.patch(first_url(quiz), json=changes).json["questions"][0]
    assert (item["question"], item["found"], item["reading"]) == ("Who sailed?", False, "Sailors")
    assert sorted(item["choices"]) == ["They", "We", "You"]
    assert code(client.patch(first_url(quiz), json={"answer": "they"})) == (422, "repeated_choice")
    assert state(client, quiz)["questions"][0] == item


def test_reordering_removing_and_restoring(client, quiz):
    a, b, c = ids(quiz)
    assert ids(client.patch(quiz["url"], json={"order": [c, a]}).json) == [c, b, a]
    assert code(client.patch(quiz["url"], json={"order": [a, a]})) == (422, "bad_order")
    assert ids(client.patch(first_url(quiz), json={"removed": True}).json) == [c, b]
    assert ids(client.patch(first_url(quiz), json={"removed": False}).json) == [c, b, a]


def test_a_removed_question_is_not_written_again(client, quiz, run_jobs):
    client.patch(first_url(quiz), json={"removed": True})
    client.post(f"{quiz['url']}/more", json={"count": 2})
    run_jobs()
    answers = [item["answer"] for item in state(client, quiz)["questions"]]
    assert len(set(answers)) == 4
    assert quiz["questions"][0]["answer"] not in answers


def test_each_other_wording_is_new(client, quiz):
    replies = [client.post(f"{first_url(quiz)}/reword", json={}).json for _ in range(2)]
    assert len({each["questions"][0]["question"] for each in (quiz, *replies)}) == 3


def test_a_highlight_grows_to_whole_words(client, quiz, monkeypatch):
    place = DOCUMENT.index("berdeen granite")
    body = {"answer_start": place, "answer_end": place + 10}
    reply = client.post(f"{quiz['url']}/questions", json=body).json
    assert ids(reply)[-1] == reply["added"]
    assert reply["questions"][-1]["answer"] == "Aberdeen granite"
    outside = {"answer_start": 5, "answer_end": 10**6}
    assert code(client.post(f"{quiz['url']}/questions", json=outside)) == (422, "bad_offsets")
    monkeypatch.setattr(quizzes, "MAX_QUESTIONS", 4)
    assert code(client.post(f"{quiz['url']}/questions", json=body)) == (413, "too_many_questions")


def test_a_question_from_the_ask_page_joins_the_quiz_that_has_its_paragraph(client):
    def add(document, answer):
        body = {"document": document, "answer": answer, "question": "Which?", "model": "ace"}
        return client.post("/quiz/add", json=body).json

    first = add(DOCUMENT, "1811")
    assert first["title"].startswith("Sailors once dreaded")
    assert add(DOCUMENT, "1811") == first
    assert add(EXAMPLES[2].text, "Tokyo") == first | {"count": 2}
    item = state(client, first)["questions"][1]
    assert item["offset"] + item["span"]["start"] == DOCUMENT.index("Tokyo")
    assert add("The mill opened in 1921.", "1921")["url"] != first["url"]


def test_exports_hold_the_quiz_as_it_was_edited(client, quiz):
    client.patch(first_url(quiz), json={"removed": True})
    client.patch(quiz["url"], json={"order": ids(quiz)[::-1]})
    for name in format_names():
        reply = client.get(f"{quiz['url']}/export/{name}")
        assert "UTF-8''Unit%2012%20b%C3%A9b." in reply.headers["Content-Disposition"]
    table = csv.DictReader(io.StringIO(client.get(f"{quiz['url']}/export/csv").data.decode()[1:]))
    kept = [item["question"] for item in quiz["questions"][:0:-1]]
    assert [row["question"] for row in table] == kept
    assert client.get(f"{quiz['url']}/export/os").status_code == 404


def test_a_link_lets_others_read_and_no_more(make_app, new_client, run_jobs):
    app = make_app(public=True)
    owner, other = new_client(app), new_client(app)
    quiz = start(owner, count=1)
    run_jobs(app)
    quiz = state(other, quiz)
    assert not quiz["editable"]
    assert "Your quizzes" not in other.get("/quiz").text
    url = quiz["url"]
    for method, path in [
        ("PATCH", url),
        ("DELETE", url),
        ("POST", f"{url}/more"),
        ("POST", f"{url}/questions"),
        ("PATCH", first_url(quiz)),
        ("POST", f"{first_url(quiz)}/reword"),
    ]:
        assert other.open(path, method=method, json={}).status_code == 403
    through_own = f"{start(other)['url']}/questions/{ids(quiz)[0]}"
    assert other.patch(through_own, json={"removed": True}).status_code == 404


def test_quizzes_count_against_a_visitors_storage(make_app, new_client):
    visitor = new_client(make_app(public=True, megabytes_per_visitor=1))
    start(visitor, count=100)
    start(visitor, count=100)
    refused = visitor.post("/quiz", json={"document": DOCUMENT, "count": 100})
    assert code(refused) == (413, "storage_limit")


LESSON = (
    "Diffusion is the spreading of particles from a crowded region to an emptier one. The movement "
    "of water across a thin membrane is called osmosis.\n\nFiltration is the process in which "
    "pressure pushes a liquid through small pores. Transpiration is the loss of water vapour from "
    "a leaf.\n\nPlasmolysis is the shrinking of a dry plant cell. Guttation is the oozing of sap "
    "at night."
)
ROCKS = "The lava cooled into basalt in 1815.\n\nThe old quarry nearby yields pink granite."


def ask(client, document, answer):
    body = {"document": document, "answer": answer, "question": "Which?", "model": "ace"}
    return state(client, client.post("/quiz/add", json=body).json)


def edit(client, quiz, **changes):
    return client.patch(first_url(quiz), json=changes).json["questions"][0]


def test_an_edited_answer_moves_its_span_everywhere(client):
    quiz = ask(client, ROCKS, "basalt")
    item = edit(client, quiz, answer="Granite")
    assert item["offset"] + item["span"]["start"] == ROCKS.index("granite")
    squad = client.get(f"{quiz['url']}/export/squad").text
    assert "granite" in squad
    sheet = client.get(f"{quiz['url']}/sheet").text
    assert "basalt" not in (squad + sheet).replace(quiz["title"], "")
    reworded = client.post(f"{first_url(quiz)}/reword", json={}).json["questions"][0]
    assert (reworded["answer"], reworded["first_wording"][0]) == ("Granite", "Which?")


def test_an_answer_that_is_not_in_the_text_is_no_longer_found(app, client):
    class Reader:
        def check(self, document, question, start, end):
            return Check(Reading(start, end, document[start:end], 0.9), 1.0)

    app.extensions["pool"].models["reader"] = Reader()
    quiz = ask(client, ROCKS, "1815")
    assert quiz["questions"][0]["found"]
    item = edit(client, quiz, answer="1915")
    assert (item["found"], item["is_located"]) == (False, False)
    assert "item 1" in state(client, quiz)["left_out"]["squad"][0]
    assert code(client.post(f"{first_url(quiz)}/reword", json={})) == (422, "no_other_wording")
    assert edit(client, quiz, answer="1815")["found"]


def test_a_stale_page_cannot_undo_a_saved_edit(client):
    quiz = ask(client, ROCKS, "basalt")
    assert client.get(quiz["url"]).cache_control.no_store
    edit(client, quiz, question="Which rock?", was={"question": "Which?"})
    stale = client.patch(first_url(quiz), json={"question": "What?", "was": {"question": "Which?"}})
    assert code(stale) == (409, "changed_elsewhere")
    assert edit(client, quiz, answer="lava", was={"answer": "basalt"})["question"] == "Which rock?"


def test_a_question_joins_its_quiz_after_a_small_edit_of_the_text(client):
    first = ask(client, ROCKS, "basalt")
    second = ask(client, ROCKS.replace("cooled", "hardened"), "1815")
    assert (second["id"], len(ids(second))) == (first["id"], 2)
    assert "hardened" in client.get(second["url"]).text.partition("document-data")[2]


def test_a_long_title_gets_a_plain_message(client):
    reply = client.patch(ask(client, ROCKS, "basalt")["url"], json={"title": "x" * 130})
    assert reply.json["error"]["message"] == "title: Shorten it to 120 characters. It has 130."


def test_key_terms_are_seen_before_and_their_coverage_after(client, run_jobs):
    terms = client.post("/quiz/outline", json={"document": LESSON}).json["terms"]
    assert "osmosis" in [term["text"] for term in terms]
    quiz = start(client, document=LESSON, count=1, kinds={"blank": 1}, terms=["guttation", "xylem"])
    run_jobs()
    client.post(f"{quiz['url']}/more", json={"count": 1, "terms": ["plasmolysis"]})
    run_jobs()
    terms = state(client, quiz)["terms"]
    assert [term["text"] for term in terms if term["covered"]] == ["plasmolysis", "guttation"]
    assert [term["text"] for term in terms if not term["in_document"]] == ["xylem"]


def test_each_kind_keeps_its_shape_through_edits(client, run_jobs):
    quiz = start(client, document=LESSON, kinds={"matching": 1, "blank": 1, "true-false": 1})
    run_jobs()
    items = {item["kind"]: item for item in state(client, quiz)["questions"]}

    def change(kind, **fields):
        return client.patch(f"{quiz['url']}/questions/{items[kind]['id']}", json=fields)

    assert code(change("blank", question="No gap.")) == (422, "no_blank")
    assert code(change("true-false", answer="Maybe")) == (422, "bad_answer")
    pairs = [{"term": term, "definition": term * 2} for term in ("a", "b", "", "c")]
    assert change("matching", pairs=pairs).json["questions"][0]["answer"] == "a: aa; b: bb; c: cc"
    assert code(change("matching", pairs=[pairs[0]] * 3)) == (422, "bad_pairs")


def test_the_students_link_leads_to_practice_and_to_nothing_else(client, new_client):
    quiz, student = ask(client, ROCKS, "basalt"), new_client()
    page = student.get(link := quiz["practice_url"]).text
    assert "Which?" in page
    assert quiz["id"] not in page
    assert page.count("basalt") == page.count(quiz["title"])
    assert student.get(link.replace("practice", "quiz")).status_code == 404
    marking = f"{link}/{ids(quiz)[0]}"
    verdicts = [student.post(marking, json={"given": [text]}).json for text in ("The Basalt", "")]
    assert [verdict["right"] for verdict in verdicts] == [True, False]
    client.patch(first_url(quiz), json={"removed": True})
    assert student.post(marking, json={"given": [""]}).status_code == 404
