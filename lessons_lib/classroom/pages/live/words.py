"""What the live part of a page says."""

from lessons_lib.language import tr


def page_words() -> dict[str, str]:
    still = tr(
        "课文、滑块和播放器照常可用。", "The text, the sliders and the players work all the same."
    )
    return {
        "loading": tr("正在加载 Python（约 10 MB），可以先读。", "Loading Python (10 MB)…"),
        "starting": tr("正在启动 Python……", "Starting Python…"),
        "live": tr(
            "Python 已在本页运行：图可以拖，代码可以改，练习当场核对。",
            "Python is running in this page: drag the points, edit the code, try the exercises.",
        ),
        "alone": tr(
            "不能运行代码：这个网页旁边没有 runtime 文件夹。电脑上请先解压整个文件夹；"
            "手机上请向老师要网址。",
            "Code cannot run, since the runtime folder is not beside this page. On a computer, "
            "unzip the whole folder first. On a phone, ask your teacher for the site's address. ",
        )
        + still,
        "offline": tr(
            "还不能运行代码：网络断了，或者网站上没有 runtime 文件夹。",
            "Code cannot run yet: the connection dropped, or the site has no runtime folder. ",
        )
        + still,
        "old": tr(
            "这个浏览器太旧，不能运行代码。请换用新版的 Chrome、Edge、Firefox 或 Safari。",
            "This browser is too old to run code. Try a recent Chrome, Edge, Firefox or Safari.",
        ),
        "failed": tr("Python 在这个浏览器里没能启动。", "Python failed to start in this browser. ")
        + still,
        "crashed": tr(
            "Python 上次没能正常运行，所以这次没有启动。",
            "Python did not run properly last time, so it has not been started. ",
        )
        + still,
        "nothingLive": tr(
            "这一课要用到网页里没有的库或数据，所以显示的是保存好的结果。要运行代码，请下载笔记本。",
            "This lesson needs libraries or data that a page lacks, so it shows saved outputs. "
            "To run its code, download the notebook.",
        ),
        "notLive": tr(
            "这个单元格要用到网页里没有的库或数据，显示的是保存好的结果。",
            "This cell needs a library or data that a page lacks, so it keeps its saved output.",
        ),
        "retry": tr("再试一次", "Try again"),
        "editor": tr("代码。Shift+Enter 运行，Esc 离开", "Code. Shift+Enter runs it, Esc leaves"),
        "indent": tr("缩进", "Tab"),
        "run": tr("运行", "Run"),
        "stop": tr("中止", "Stop"),
        "reset": tr("恢复原代码", "Reset code"),
        "undoReset": tr("撤销恢复", "Undo reset"),
        "waiting": tr("等待 Python……", "Waiting for Python…"),
        "running": tr("正在运行……", "Running…"),
        "notRun": tr("改动还没有运行。", "Your change has not been run yet."),
        "done": tr("已运行，下面用到它的地方随之更新。", "Done. What uses it below follows."),
        "unchecked": tr(
            "少了 check(…) 那一行，答案不会被核对。",
            "Without its line check(…), your answer is not checked.",
        ),
        "stopped": tr(
            "已中止，你写的代码还在。是不是有个循环永远不会结束？",
            "This was stopped, and your code is still here. Is there a loop that never ends?",
        ),
        "rewritten": tr(
            "你修改之后，课程更新过这个单元格；“恢复原代码”可以看到新版。",
            "The lesson has changed this cell since you edited it. Reset it to see the new one.",
        ),
        "unkept": tr(
            "这个浏览器存不下你的改动：离开之前请下载笔记本。",
            "This browser cannot keep your changes: download the notebook before you leave.",
        ),
        "leftovers": tr(
            "你以前写的代码（它所在的单元格已不在本课中）",
            "Your earlier code, from cells that this lesson no longer has",
        ),
        "download": tr("下载笔记本", "Download notebook"),
    }
