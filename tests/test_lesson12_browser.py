"""Lesson 12 in real JupyterLab: a large upload, Run All, and the download."""

import shutil

import numpy as np
import pandas as pd

from tools.browser import command, jupyterlab, run_notebook
from tools.build import NOTEBOOKS


def test_upload_run_all_and_download(browser, tmp_path):
    X = np.random.default_rng(0).normal(size=(100_000, 7))
    frame = pd.DataFrame(X).add_prefix("<b>").assign(类别=np.where(X[:, 1] > 0, "是", "否"))
    frame.to_csv(mine := tmp_path / "我的.csv", index=False)
    assert mine.stat().st_size > 11 * 2**20  # more than one websocket message may hold
    (folder := tmp_path / "lessons").mkdir()
    notebook = shutil.copy(NOTEBOOKS / "en" / "12-your-own-data.ipynb", folder / "12.ipynb")
    with (
        jupyterlab(folder) as address,
        run_notebook(browser, address.format(notebook.name)) as page,
    ):
        form = page.locator(".hp-form:has([name=upload])")
        form.scroll_into_view_if_needed()
        form.locator("[name=upload]").set_input_files(mine)
        form.get_by_text("100,000 rows, 7 features").wait_for()
        page.locator(".hp-stale").first.wait_for(state="attached")
        form.get_by_role("checkbox", name="<b>0").click()
        form.get_by_text("100,000 rows, 6 features").wait_for()

        command(page, "notebook:run-all-cells")
        save = page.locator(".hp-form:has([value*='predictions.csv'])", has_text="我的.csv")
        with page.expect_download() as download:
            save.locator("button").click()
        saved = pd.read_csv(download.value.path())
        assert not page.locator(".hp-stale").count()

        asks_twice = "好瓜,糖,色\n" + "是,1.5,青\n否,2.5,乌\n是,缺考,白\n否,0.5,青\n" * 3
        file = {"name": "瓜.csv", "mimeType": "text/csv", "buffer": asks_twice.encode()}
        form.scroll_into_view_if_needed()
        form.locator("[name=upload]").set_input_files(file)
        form.get_by_role("button", name="好瓜").dblclick(delay=100)
        form.get_by_role("button", name="means missing").click()  # still unanswered
        form.get_by_text("9 rows, 3 features").wait_for()

        form.locator("[name=path]").fill("nowhere.csv")
        page.keyboard.press("Enter")
        form.get_by_text("no such file").wait_for()
        form.locator("[name=path]").fill("12.ipynb")
        with page.expect_file_chooser() as dialog:
            form.locator("[name=upload]").click()
        form.locator("b, strong", has_text="12.ipynb").wait_for()  # repainted under the dialog
        dialog.value.set_files(file | {"name": "x.csv", "buffer": b"x,y\n" + b"0,a\n1,b\n" * 5})
        form.get_by_text("10 rows").wait_for()
        form.locator("[name=label]").press("x")  # a menu's key, and not JupyterLab's "cut"
        form.locator(".hp-label", has_text="x").wait_for()

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        form.scroll_into_view_if_needed()
        form.locator("[name=example]").select_option("1")
        form.get_by_text("Run all the cells again").wait_for()
    assert saved["label"].tolist() == frame["类别"].tolist()
    assert (saved["linear SVM"] == saved["label"]).mean() > 0.98
