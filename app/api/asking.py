"""Carries out the API's requests on the pool's models."""

from app import pool
from app.api.schemas import GenerateRequest, ScoreRequest
from qgen_model.inference.results import Generation


def generate(asked: GenerateRequest) -> Generation:
    """Questions about the selection."""
    start, end, notices = asked.locate()
    model = pool.generator(asked.model)
    generation = model.generate(asked.document, start, end, **asked.options())
    generation.warnings = notices + generation.warnings
    return generation


def score(asked: ScoreRequest) -> Generation:
    """The model's figures for a given question, by teacher forcing."""
    start, end, notices = asked.locate()
    model = pool.generator(asked.model)
    generation = model.score(asked.document, start, end, asked.question, **asked.options())
    generation.warnings = notices + generation.warnings
    return generation
