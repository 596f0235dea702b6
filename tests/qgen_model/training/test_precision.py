import pytest

from qgen_model.training import precision


@pytest.mark.parametrize(
    ("gains", "chosen"),
    [
        ({128: 0.01}, "float32"),
        ({128: 0.9, 1024: 1.1}, "float32"),
        ({128: 0.9, 1024: 3}, "bfloat16"),
    ],
    ids=["emulated", "no gain", "native"],
)
def test_the_large_product_decides_unless_bfloat16_is_emulated(monkeypatch, gains, chosen):
    monkeypatch.setattr(precision, "_gain", gains.__getitem__)
    assert precision.faster_precision() == chosen
