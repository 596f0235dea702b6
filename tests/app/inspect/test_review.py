"""POST /api/inspect on the shipped model, and the documents that links name."""

import json

import pytest

DOCUMENT = "The old mill stood by the river until the council replaced the bridge in 1921."


@pytest.fixture
def inspect(client):
    def call(**fields):
        reply = client.post("/api/inspect", json={"document": DOCUMENT, "answer": "1921", **fields})
        assert reply.status_code == 200, reply.text
        return json.loads(reply.text, parse_constant=pytest.fail)

    return call


def tokens_of(inspection):
    return inspection["generation"]["questions"][0]["tokens"]


def first_copy(inspection):
    tokens = enumerate(tokens_of(inspection))
    return next((step, token) for step, token in tokens if token["copied_from"] is not None)


def test_the_generation_is_the_public_apis_own(client, inspect):
    plain = client.post("/api/generate", json={"document": DOCUMENT, "answer": "1921"}).json
    inspection = inspect()
    assert inspection["generation"] == plain
    assert len(inspection["reviews"]) == len(plain["questions"])
    assert [inspection["words"][place] for place in inspection["answer_places"]] == ["1921"]


def test_sending_the_defaults_back_changes_nothing(inspect):
    inspection = inspect()
    assert set(inspection["defaults"]) == {"beam_size", "length_penalty", "focus", "window"}
    assert inspect(**inspection["defaults"]) == inspection


def test_each_occurrence_has_the_pointers_weight(inspect):
    inspection = inspect(question="When did the council replace the bridge?")
    pointer = tokens_of(inspection)[2]["pointer"]
    expected = [{"place": place, "weight": pointer[place]} for place in (0, 5, 8, 11)]
    assert inspection["reviews"][0]["occurrences"][2] == expected


def test_scoring_gives_back_what_search_reported(inspect):
    for question in inspect()["generation"]["questions"]:
        [scored] = inspect(question=question["text"])["generation"]["questions"]
        assert scored["log_prob"] == pytest.approx(question["log_prob"], abs=0.05)


def test_a_reference_marks_unlikely_and_impossible_words(inspect):
    inspection = inspect(question="When river did Zorbia fall?")
    [review] = inspection["reviews"]
    assert 1 in review["unlikely"]
    assert 3 in review["impossible"]
    assert 3 not in review["unlikely"]
    assert inspection["generation"]["questions"][0]["log_prob"] is None


def test_a_struck_word_gets_no_pointer_weight(inspect):
    place = first_copy(inspect())[1]["copied_from"]
    after = tokens_of(inspect(changes={"struck": [place]}))
    assert {token["pointer"][place] for token in after} == {0}


def test_a_forced_route_is_the_one_taken(inspect):
    for route, share in (("copy", 1), ("generate", 0)):
        assert tokens_of(inspect(changes={"routes": {0: route}}))[0]["copy_share"] == share
    generated = inspect(changes={"route": "generate"})
    assert generated["reviews"][0]["runs"] == []


def test_a_prefix_is_kept_and_a_pin_is_copied(inspect):
    after = tokens_of(inspect(prefix="Why did", changes={"pins": {2: 5}}))
    assert [token["text"] for token in after[:3]] == ["Why", "did", "the"]
    assert after[2]["copied_from"] == 5


def test_a_bad_change_is_refused_with_a_reason(client):
    asked = {"document": DOCUMENT, "answer": "1921", "changes": {"pins": {0: 900}}}
    reply = client.post("/api/inspect", json=asked)
    assert reply.status_code == 422
    assert reply.json["error"]["message"]


def test_a_kept_document_is_read_by_anyone_and_deleted_by_its_owner(make_app, new_client):
    app = make_app(public=True)
    owner, other = new_client(app), new_client(app)
    document = "😀 Line one.\r\n" * 5000
    ids = {owner.post("/api/inspect/texts", json={"document": document}).json["id"] for _ in "ab"}
    [path] = [f"/api/inspect/texts/{text_id}" for text_id in ids]
    assert other.get(path).json == {"document": document}
    assert other.get("/api/inspect/runs").json["texts"] == []
    assert owner.get("/api/inspect/runs").json["texts"][0]["characters"] == len(document)
    assert other.delete(path).status_code == 403
    assert owner.delete(path).status_code == 204
    assert other.get(path).status_code == 404
