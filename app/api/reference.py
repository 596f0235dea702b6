"""The OpenAPI description, and the page that shows it. Both come from the routes' schemas."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import spectree
from pydantic import BaseModel

from app.errors import ErrorReply

View = TypeVar("View", bound=Callable[..., Any])

REFUSALS = {
    400: "The body is not JSON, or the host name is unknown.",
    403: "Only the operator may do this, or another site sent it.",
    404: "There is no such model or job.",
    413: "The request is too large.",
    422: "A field cannot be used as given.",
    429: "Too many requests or jobs. `Retry-After` says when to try again.",
    503: "The model is busy, unprepared or damaged. If there is a `Retry-After`, try again then.",
}

_routes = spectree.SpecTree(
    "flask",
    title="qgen",
    version="1",
    description="Offsets count Unicode code points in the document as it was sent, and an end is "
    "exclusive. Asking and scoring need no cookie or token.",
    mode="strict",
    annotations=False,
    page_templates={},
    validation_error_model=ErrorReply,
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda _parent, child: child,
)


def documented(
    body: type[BaseModel] | None, reply: type[BaseModel], status: int = 200
) -> Callable[[View], View]:
    """Put a route in the reference. The view checks its body itself, with `read_json`."""
    replies = {f"HTTP_{code}": (ErrorReply, meaning) for code, meaning in REFUSALS.items()}
    responses = spectree.Response(**{f"HTTP_{status}": reply}, **replies)
    describe = _routes.validate(json=body, resp=responses, skip_validation=True)
    return cast(Callable[[View], View], describe)


def openapi() -> dict[str, Any]:
    """The description of the running app's documented routes."""
    return _routes.spec


def operations() -> list[dict[str, Any]]:
    """Each route's description, with its method and path. Those that take a body come first."""
    found = [
        {"method": method.upper(), "path": path, **operation}
        for path, methods in openapi()["paths"].items()
        for method, operation in methods.items()
    ]
    return sorted(found, key=lambda operation: "requestBody" not in operation)
