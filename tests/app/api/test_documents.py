"""Awkward documents that people really paste, through the API and the shipped model."""

import pytest


@pytest.fixture
def ask(client):
    def ask(document, answer, after=""):
        start = document.index(answer, document.index(after))
        span = {"answer_start": start, "answer_end": start + len(answer)}
        response = client.post("/api/generate", json={"document": document, **span})
        assert response.status_code == 200, response.text
        reply = response.json
        assert reply["questions"] and all(one["tokens"] for one in reply["questions"])
        reply["words"] = [document[word["start"] : word["end"]] for word in reply["source"]]
        reply["texts"] = [question["text"] for question in reply["questions"]]
        reply["codes"] = {warning["code"] for warning in reply["warnings"]}
        return reply

    return ask


def test_the_selected_occurrence_is_the_answer(ask, client):
    document = "The school opened in 1962 and had six pupils. The dam, also built in 1962, burst."
    reply = ask(document, "1962", after="dam")
    assert reply["answer"]["start"] == document.rindex("1962") and "dam" in reply["texts"][0]
    typed = client.post("/api/generate", json={"document": document, "answer": "1962"}).json
    assert typed["answer"]["start"] == document.index("1962")
    assert [warning["code"] for warning in typed["warnings"]] == ["ambiguous_answer"]


CLEAN = 'The harbour\'s first official chart was drawn by Ines Varga after the "great" flood.'


@pytest.mark.parametrize(
    "clean, awkward",
    [
        (" ", "  \t"),
        (" Varga", "\r\nVarga"),
        (" was ", "\nwas\r"),
        (" ", "\u00a0"),
        ("first official", "\ufb01rst o\ufb03cial"),
        ("drawn", "dra\u00adwn"),
        ("official", "offi-\ncial"),
        ("official", "offi-\r\ncial"),
        ("'s", "\u2019s"),
        ('"great"', "\u201cgreat\u201d"),
        ('"great"', "''great''"),
        ("chart was", "chart\u0007 was\u000c"),
        ("chart", "chart\0"),
        ("The", "\ufeffThe"),
    ],
)
def test_typesetting_changes_no_question_and_no_offset(ask, client, clean, awkward):
    document = CLEAN.replace(clean, awkward)
    answer = document[document.index("Ines") : document.index("Varga") + len("Varga")]
    reply, expected = ask(document, answer), ask(CLEAN, "Ines Varga")
    assert reply["texts"] == expected["texts"] and reply["answer"]["text"] == answer
    assert len(reply["words"]) == len(expected["words"]) and "flood" in reply["words"]
    typed = client.post("/api/generate", json={"document": document, "answer": "ines varga"})
    assert typed.json["answer"] == reply["answer"]


@pytest.mark.parametrize("before", ["🌋🌋", "👩\u200d🔬", "\ud83d"])
def test_offsets_count_code_points(ask, before):
    reply = ask(f"{before} Field notes: the team climbed Etna in 2011.", "Etna")
    assert reply["answer"]["text"] == "Etna" and "climbed" in reply["words"]


@pytest.mark.parametrize("name", ["Søren Łukasiewicz-Öberg", "Qwyllimar McZhivoreth"])
def test_a_name_is_copied_as_the_document_spells_it(ask, name):
    reply = ask(f"{name} was born in 1899.", "1899")
    tokens = [token for question in reply["questions"] for token in question["tokens"]]
    assert any(name in text for text in reply["texts"])
    for token in tokens:
        assert "unk" not in token["text"].lower()
        if token["copied_from"] is not None and token["text"].lower() in name.lower().split():
            assert token["text"] == reply["words"][token["copied_from"]]


def test_markup_is_read_as_text(ask):
    document = "The <b onclick=x()> tag, {{ slot }}, </s> and <unk> were all listed in 2003."
    reply = ask(document, "2003")
    assert "".join(reply["words"]) == document.replace(" ", "")


def test_a_selection_grows_to_whole_words(ask):
    assert (
        ask("The choir toured South Africa twice.", "uth Afr")["answer"]["text"] == "South Africa"
    )


def test_a_selection_across_sentences_has_both_in_its_window(ask):
    reply = ask("The tenants left the farm. They sailed to Quebec. Few came back.", "farm. They")
    assert {"tenants", "Quebec"} <= set(reply["words"])


def test_abbreviations_end_no_sentence(client):
    first = "Prof. Lindqvist left the U.K. Atomic Agency on Feb. 3, 1987."
    body = {"document": f"{first} He moved to Mt. Isa.", "answer": "Feb. 3, 1987"}
    window = {"window": {"before": 0, "after": 0}}
    source = client.post("/api/generate", json=body | window).json["source"]
    assert (source[0]["start"], source[-1]["end"]) == (0, len(first))


@pytest.mark.parametrize(
    "document, answer, code",
    [
        ("The letter was sent to the wrong house by mistake.", "to", "unlikely_answer"),
        ("Москва является столицей России.", "Москва", "not_english"),
        ("北京是中国的首都。", "北京", "not_english"),
        ("Die Brücke wurde 1921 über den breiten Fluss gebaut.", "1921", "not_english"),
        ("Evaporation", "Evaporation", "no_context"),
    ],
)
def test_doubtful_input_gets_a_question_that_does_not_loop_and_a_warning(
    ask, document, answer, code
):
    reply = ask(document, answer)
    words = [token["text"].lower() for token in reply["questions"][0]["tokens"]]
    trigrams = list(zip(words, words[1:], words[2:], strict=False))
    assert code in reply["codes"] and len(trigrams) == len(set(trigrams))


def test_a_huge_word_does_not_push_the_answer_out(ask):
    assert "2017" in ask(f"The token {'c0ffee' * 2000} expired in 2017.", "2017")["words"]


@pytest.mark.parametrize("filler", ["The rain fell all day. ", "and so on ", "x"])
def test_a_long_document_is_read_through_a_small_window(ask, filler):
    half = filler * (100_000 // len(filler))
    reply = ask(f"{half} The tunnel was dug by Welsh miners. {half}", "Welsh miners")
    assert "tunnel" in reply["words"] and len(reply["words"]) <= 200


@pytest.mark.parametrize(
    "answer, words",
    [
        (" \t", "select some text"),
        ("", "select some text"),
        (".", "select some text"),
        ("oil", "not in the"),
    ],
)
def test_an_answer_that_is_blank_or_missing_is_refused(client, answer, words):
    response = client.post("/api/generate", json={"document": "Ice floats.", "answer": answer})
    assert response.status_code == 422 and words in response.json["error"]["message"].lower()
