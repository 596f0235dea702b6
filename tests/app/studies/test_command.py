import json

import pytest
from click.testing import CliRunner

from app.cli import qgen


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(qgen, ["study", *line.split()])


def test_a_study_is_created_rated_exported_and_reported_on(run, tmp_path, study_form, client):
    form = study_form()
    for content, name in (form["data"], *form["predictions"]):
        (tmp_path / name).write_bytes(content.read())
    (tmp_path / "design.toml").write_text('highest = 3\n[[criteria]]\nname = "Clarity"\n')
    made = run(
        "create data.json --model ace --reference --predictions theirs=hasty.json --items 2 "
        "--ratings 1 --design design.toml --url http://localhost"
    )
    assert made.exit_code == 0, made.output
    owner, raters = (line.split()[-1] for line in made.stdout.splitlines())
    while (screen := client.post(f"{raters}/next", json={}).json)["state"] == "question":
        client.put(f"{raters}/questions/{screen['id']}", json={"scores": [2]})

    assert run(f"export {owner} --out ratings.csv").exit_code == 0
    clarity = json.loads(run("report ratings.csv --json").stdout)["criteria"]["clarity"]
    assert {name: (each["mean"], each["ratings"]) for name, each in clarity["systems"].items()} == (
        dict.fromkeys(["ace", "reference", "theirs"], (2, 2))
    )
    assert "Too few ratings" in run("report ratings.csv").stdout
    assert "<svg" in run("report ratings.csv --format html").stdout
    table = run("report ratings.csv --format latex").stdout
    assert table == run(f"export {owner} --format latex").stdout and "theirs & 2.00" in table


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export nothing", "no such study"),
        ("report absent.csv", "Cannot read absent.csv"),
        ("report notes.txt", "no column named item"),
        ("create notes.txt", "Choose from 1 to"),
        ("create notes.txt --ratings 0", "ratings_per_question"),
        ("create notes.txt --design notes.txt", "not valid TOML"),
    ],
)
def test_a_mistake_gets_a_message(run, tmp_path, line, message):
    (tmp_path / "notes.txt").write_text("The mill opened in [[1921]].")
    failed = run(line)
    assert failed.exit_code == 1 and message in failed.stderr
