"""The Ask page."""

from flask import Blueprint, current_app, render_template

blueprint = Blueprint("ask", __name__)


@blueprint.app_template_global()
def has_page(name: str) -> bool:
    """Whether a feature's page exists, so that the navigation can link to it."""
    return f"{name}.page" in current_app.view_functions


@blueprint.get("/")
def page() -> str:
    return render_template("base.html")
