"""The API against its own description, with generated requests."""

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [content_type_conformance, response_schema_conformance, status_code_conformance]


@pytest.fixture
def described_api(app):
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", app)
    schema.config.phases.coverage.enabled = False
    return schema


schema = schemathesis.pytest.from_fixture("described_api")


@schema.parametrize()
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
def test_no_request_breaks_the_description(case, asked):
    case.call_and_validate(checks=CHECKS)
    # A generated answer is seldom in a generated document, so try the options on a real one too.
    if isinstance(case.body, dict) and "document" in case.body:
        case.body |= asked | {"answer_start": None, "answer_end": None}
        case.body.pop("model", None)
        case.call_and_validate(checks=CHECKS)
