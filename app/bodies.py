"""JSON in and out of views, checked by pydantic schemas."""

import codecs
import re
from typing import TypeVar

import pydantic
import pydantic_core
from flask import Response, request

from app.errors import RequestError
from app.settings import MEGABYTE

MAX_JSON_BYTES = 4 * MEGABYTE

# Of each backslash escape, the group catches half a surrogate pair. A browser sends one when an
# edit cuts an emoji in two.
ESCAPE = re.compile(
    rb"\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2})|\\)", re.IGNORECASE
)

Schema = TypeVar("Schema", bound=pydantic.BaseModel)


def read_json(schema: type[Schema], max_bytes: int = MAX_JSON_BYTES) -> Schema:
    """The request's body as `schema`. Half a surrogate pair is read as U+FFFD."""
    request.max_content_length = max_bytes
    data = request.get_data().removeprefix(codecs.BOM_UTF8)
    data = ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], data)
    try:
        body = pydantic_core.from_json(data, allow_inf_nan=False)
    except ValueError as error:
        message = f"Send a JSON object in UTF-8. This body could not be read: {error}."
        raise RequestError(400, "invalid_json", message) from None
    if not isinstance(body, dict):
        raise RequestError(400, "invalid_json", "Send a JSON object, in braces.")
    return schema.model_validate(body)


def json_reply(body: pydantic.BaseModel, status: int = 200) -> Response:
    """`body` as a response."""
    return Response(body.model_dump_json(), status, mimetype="application/json")
