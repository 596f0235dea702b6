"""The Ask page. Its questions come from the public API, like anyone else's."""

from flask import Blueprint, current_app, render_template

from app.examples import EXAMPLES

blueprint = Blueprint("ask", __name__)


@blueprint.app_template_global()
def has_page(name: str) -> bool:
    """Whether a feature's page exists, so that the navigation can link to it."""
    return f"{name}.page" in current_app.view_functions


@blueprint.get("/")
def page() -> str:
    examples = [
        {"title": example.title, "text": example.text, "answer": example.spans[0].model_dump()}
        for example in EXAMPLES
    ]
    return render_template("ask/page.html", examples=examples)
