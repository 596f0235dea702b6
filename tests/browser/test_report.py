from qgen_model.evaluation.assessment import assess
from qgen_model.evaluation.report import html_report

DATA = """context,question,answer
The mill opened in 1921.,When did the mill open?,1921
Ada Hale built the dam.,Who built the dam?,Ada Hale
"""


def test_the_evaluation_report_is_accessible_and_fits_a_phone(browser, assert_accessible, tmp_path):
    files = {"dev.csv": DATA, "a.txt": "When was 1921?\nWho is Zed?", "b.txt": "When?\nWho?"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    data, ours, theirs = (tmp_path / name for name in files)
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.set_content(html_report(assess(data, ours, ["default"], against=theirs)))
        assert page.get_by_role("heading", name="Invented name").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert_accessible(page)
