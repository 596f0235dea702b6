"""The manual names every setting, route and command, and its links lead somewhere."""

import re
from pathlib import Path

from app.cli import command_modules
from app.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def test_the_documented_settings_are_those_that_are_read():
    read = {f"QGEN_{name.upper()}" for name in Settings.model_fields}
    for path in (ROOT / "qgen_model").rglob("*.py"):
        read |= set(re.findall(r'"(QGEN_[A-Z_]+)"', path.read_text("utf-8")))
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert set(re.findall(r"QGEN_[A-Z_]+", page)) == read


def test_every_route_is_documented(app):
    placeholder = r"(?:<[^>]+>|\{[^}]+\}|[A-Z_]+)"

    def is_documented(route):
        pattern = placeholder.join(map(re.escape, re.split(r"<[^>]+>", route.rstrip("/") or "/")))
        return re.search(rf"(?<![\w/>}}]){pattern}/?(?![\w/-]|\.\w)", MANUAL)

    routes = {rule.rule for rule in app.url_map.iter_rules() if rule.endpoint != "static"}
    assert sorted(route for route in routes if not is_documented(route)) == []


def test_every_command_is_documented():
    assert [name for name in command_modules() if f"qgen {name}" not in MANUAL] == []


def test_links_between_files_lead_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in [*PAGES, *ROOT.glob("*.md")]
        for target in re.findall(r"\]\(([^:)#]+)[)#]", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert not broken
