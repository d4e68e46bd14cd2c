import shutil
import tomllib

import pytest

from tools.address import READMES, set_address
from tools.bootstrap import ROOT


@pytest.fixture
def root(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for language, name in READMES.items():
        (tmp_path / name).write_text("前 <!-- binder --><!-- /binder --> 后", encoding="utf-8")
        (tmp_path / "notebooks" / language).mkdir(parents=True)
        (tmp_path / "notebooks" / language / "00-start-here.ipynb").touch()
    return tmp_path


def test_the_last_address_is_the_only_one(root):
    set_address(root, "https://github.com/OWNER/OLD")
    set_address(root, "https://github.com/OWNER/NAME.git")
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["urls"] == {"Repository": "https://github.com/OWNER/NAME"}
    for language, name in READMES.items():
        text = (root / name).read_text(encoding="utf-8")
        assert f"gh/OWNER/NAME/HEAD?labpath=notebooks%2F{language}%2F00-start-here.ipynb" in text
        assert "OLD" not in text and text.startswith("前 ") and text.endswith(" 后")


def test_a_refusal_changes_nothing(root):
    with pytest.raises(ValueError, match="Expected https"):
        set_address(root, "OWNER/NAME")
    (root / "README.zh.md").write_text("", encoding="utf-8")
    with pytest.raises(ValueError, match="README.zh.md"):
        set_address(root, "https://github.com/OWNER/NAME")
    assert (root / "pyproject.toml").read_bytes() == (ROOT / "pyproject.toml").read_bytes()
