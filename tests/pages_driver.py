"""Drives the pages without a browser."""

from pathlib import Path

from streamlit.testing.v1 import AppTest


def start(**address):
    app = AppTest.from_file(Path(__file__).parent / "run_app.py", default_timeout=60)
    app.query_params.update(address)
    return app.run()


def upload(app, content, name="export.csv"):
    app.file_uploader[0].upload(name, content.encode() if isinstance(content, str) else content).run()
    assert not app.exception
    return app


def visit(app, page):
    app.switch_page(f"../pages/{page}.py").run()
    assert not app.exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def words(app):
    kinds = (app.markdown, app.caption, app.info, app.warning, app.error, app.success)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")
