import pytest

from app.examples import EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.slug)
def test_each_answer_stands_once_so_its_span_is_the_one_meant(example):
    assert [example.text.count(answer) for answer in example.answers] == [1] * len(example.spans)
