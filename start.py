# -*- coding: utf-8 -*-
"""Open the lessons: `python start.py`. Run the checks: `python start.py test [--quick]`.

This file is written so that any Python, however old, can read it and say what to do.
"""

import os
import sys

if sys.version_info < (3, 11):
    version = sys.version.split()[0]
    message = (
        u"Python %s 太旧：请从 python.org 安装 3.11 或更新的版本，再用它运行 start.py。\n"
        u"Python %s is too old: install 3.11 or later from python.org and run start.py with it."
    ) % (version, version)  # fmt: skip
    encoding = sys.stderr.encoding or "utf-8"
    encoded = message.encode(encoding, "replace")
    sys.exit(encoded if sys.version_info < (3,) else encoded.decode(encoding))

# Another Python's packages must not come before ours, here or in any process that follows.
os.environ.pop("PYTHONHOME", None)
strays = [os.path.abspath(path) for path in os.environ.pop("PYTHONPATH", "").split(os.pathsep)]
sys.path[1:] = sorted(sys.path[1:], key=lambda path: path in strays)

from tools.bootstrap import main  # noqa: E402

sys.exit(main(sys.argv[1:]))
