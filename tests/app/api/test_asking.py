import pytest

from qgen_model.models.reading import Check, Reading


class OneTrackReader:
    """Finds the answer from one question only."""

    def __init__(self, good_question):
        self.good_question = good_question

    def check(self, document, question, start, end):
        found = question == self.good_question
        return Check(Reading(start, end, document[start:end], 0.5), float(found))

    def check_all(self, cases):
        return [self.check(*case) for case in cases]


def texts(response):
    assert response.status_code == 200, response.text
    return [question["text"] for question in response.json["questions"]]


def test_a_question_needs_no_cookie_and_comes_with_its_trace(app, asked):
    response = app.test_client().post("/api/generate", json=asked)
    reply = response.json
    assert "Set-Cookie" not in response.headers
    assert (reply["model"], reply["answer"]) == ("ace", {"start": 71, "end": 75, "text": "1934"})
    for token in reply["questions"][0]["tokens"]:
        assert len(token["attention"]) == len(token["pointer"]) == len(reply["source"])
        assert sum(token["pointer"]) == pytest.approx(1, abs=0.01)


def test_offsets_and_typed_answers_agree(client, asked):
    by_offsets = {"document": asked["document"], "answer_start": 71, "answer_end": 75}
    typed = client.post("/api/generate", json=asked).json
    assert client.post("/api/generate", json=by_offsets).json == typed
    assert client.post("/api/generate", json=by_offsets | asked).json == typed


def test_options_reach_the_decoder(client, asked):
    options = {"count": 2, "beam_size": 6, "prefix": "In which", "window": {"before": 1}}
    response = client.post("/api/generate", json=asked | options | {"record_beam": True})
    assert 1 <= len(texts(response)) <= 2
    assert all(text.startswith("In which ") for text in texts(response))
    assert response.json["source"][0]["start"] == 0 and response.json["beam"]


def test_null_means_the_same_as_leaving_an_option_out(client, asked):
    nulls = dict.fromkeys(["model", "beam_size", "count", "prefix", "window", "rerank"])
    plain = client.post("/api/generate", json=asked).json
    assert client.post("/api/generate", json=asked | nulls).json == plain


def test_scoring_gives_back_the_probability_that_search_found(client, asked):
    best = client.post("/api/generate", json=asked).json["questions"][0]
    scored = client.post("/api/score", json=asked | {"question": best["text"]}).json["questions"]
    assert scored[0]["log_prob"] == pytest.approx(best["log_prob"], abs=0.05)


def test_the_reader_can_put_a_later_wording_first(app, client, asked):
    wordings = texts(client.post("/api/generate", json=asked | {"count": 4}))
    assert len(wordings) > 1
    app.extensions["pool"].models["reader"] = OneTrackReader(wordings[-1])
    options = {"count": 1, "rerank": True, "record_beam": True}
    response = client.post("/api/generate", json=asked | options)
    assert texts(response) == wordings[-1:]
    assert {node["question"] for node in response.json["beam"]} == {None, 0}


def test_the_reader_checks_a_question_against_whole_words(app, client, asked):
    app.extensions["pool"].models["reader"] = OneTrackReader("When?")
    verdict = client.post("/api/check", json=asked | {"answer": "93", "question": "When?"}).json
    assert (verdict["found"], verdict["reading"]["text"]) == (True, "1934")
    assert not client.post("/api/check", json=asked | {"question": "Who?"}).json["found"]


def test_without_the_download_qanet_reads_and_is_named(client, asked):
    verdict = client.post(
        "/api/check", json=asked | {"question": "When was the ferry replaced?"}
    ).json
    assert (verdict["reader"], verdict["found"]) == ("qanet", True)
    ranked = client.post("/api/generate", json=asked | {"rerank": True})
    assert ranked.status_code == 200 and ranked.json["questions"]


@pytest.mark.parametrize(
    "change, status, words",
    [
        ({"model": "missing"}, 404, "no model named"),
        ({"model": "../pretrained/ace"}, 404, "no model named"),
        ({"model": ""}, 404, "no model named"),
        ({"model": "reader"}, 422, "does not write questions"),
        ({"answer": None}, 422, "answer_start"),
        ({"answer_start": 3}, 422, "answer_end"),
        ({"answer_start": 0, "answer_end": 3}, 422, "code points"),
        ({"answer": None, "answer_start": 9, "answer_end": 2}, 422, "in order"),
        ({"answer": None, "answer_start": 0, "answer_end": 10**30}, 422, "in order"),
        ({"answer": None, "answer_start": True, "answer_end": 3}, 422, "answer_start"),
        ({"document": 7}, 422, "document"),
        ({"document": "1934 " * 200_001}, 422, "1,000,000 characters"),
        ({"document": "a " * 900, "answer": "a " * 800}, 422, "shorter answer"),
        ({"beam_size": 1000}, 422, "32"),
        ({"beam": 4}, 422, "no such field"),
    ],
)
def test_a_bad_request_is_told_what_to_do(client, asked, change, status, words):
    response = client.post("/api/generate", json=asked | change)
    assert response.status_code == status
    assert words in response.json["error"]["message"]


@pytest.mark.parametrize("path", ["/api/score", "/api/check"])
def test_a_blank_question_is_refused(client, asked, path):
    assert client.post(path, json=asked | {"question": " \n"}).status_code == 422
