@echo off
rem Double-click to open the lessons. Python 3.11 or later must be installed.
chcp 65001 >nul
cd /d "%~dp0"
if not exist start.py goto zipped
set LESSONS_PYTHON=python
python -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul && goto run
set LESSONS_PYTHON=py -3
py -3 -c "" >nul 2>nul && goto run
echo 没有找到 Python 3.11 或更新的版本：请从 python.org 安装，再双击本文件。
echo Python 3.11 or later was not found: install it from python.org and double-click this file again.
goto failed
:zipped
echo 请先把整个压缩包解压，再双击其中的 start.bat。
echo Unpack the whole zip first, then double-click start.bat in the new folder.
goto failed
:run
%LESSONS_PYTHON% start.py %* && exit /b 0
:failed
pause
exit /b 1
