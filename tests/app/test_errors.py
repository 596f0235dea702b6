import json

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.bodies import MAX_JSON_BYTES, read_json


class Note(pydantic.BaseModel):
    text: str


def test_a_script_gets_json_and_a_browser_gets_a_page(client):
    assert client.get("/nothing").json["error"]["code"] == "not_found"
    page = client.get("/nothing", headers={"Accept": "text/html,*/*;q=0.8"})
    assert (page.status_code, page.mimetype) == (404, "text/html")
    assert client.get("/api/nothing", headers={"Accept": "text/html"}).is_json


def test_the_wrong_method_names_the_right_one(client):
    response = client.get("/api/generate")
    assert response.status_code == 405
    assert "POST" in response.headers["Allow"] and "POST" in response.json["error"]["message"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 100_000, b'{"a": NaN}', b"a=1&b=2"],
    ids=lambda body: repr(body[:12]),
)
def test_a_body_that_is_not_a_json_object_is_refused(client, body):
    response = client.post("/api/generate", data=body, content_type="application/json")
    assert (response.status_code, response.json["error"]["code"]) == (400, "invalid_json")


def test_a_huge_body_is_refused(client):
    response = client.post("/api/generate", data=b" " * (MAX_JSON_BYTES + 1))
    assert response.status_code == 413
    assert "12 MB" in response.json["error"]["message"]


def test_a_body_of_countless_values_is_refused(client):
    response = client.post("/api/generate", json={"changes": {"struck": [[0] * 300] * 300}})
    assert (response.status_code, response.json["error"]["code"]) == (413, "too_many_values")


def test_half_an_emoji_keeps_its_place_and_other_text_is_untouched(app):
    pieces = st.sampled_from(["\\", "u", "d83d", "\ud83d ", " \ude80", "🚀", "\0", '"', "é"])

    @given(st.lists(pieces).map("".join))
    def check(text):
        with app.test_request_context(data=b"\xef\xbb\xbf" + json.dumps({"text": text}).encode()):
            expected = text.replace("\ud83d", "\ufffd").replace("\ude80", "\ufffd")
            assert read_json(Note).text == expected

    check()
