@echo off
rem Double-click to open the lessons. Keep this file ASCII: cmd.exe misreads other text.
setlocal
pushd "%~dp0"
if not exist start.py goto zipped
set "PYTHONPATH="
set "PYTHONHOME="
set "SUITABLE="
set "ANY="
set "FIRST_PATH=%PATH%"

call :try python
for %%v in (3 3.15 3.14 3.13 3.12 3.11) do call :try py -%%v
rem Anaconda stays off the PATH. Ask the registry, then its usual folders, then conda's own list.
for %%r in (HKCU HKLM) do call :try_registry %%r
for %%d in ("%USERPROFILE%" "%LOCALAPPDATA%" "%ProgramData%") do call :try_inside %%d
set "CONDA_LIST=%USERPROFILE%\.conda\environments.txt"
if exist "%CONDA_LIST%" for /f "usebackq delims=" %%d in ("%CONDA_LIST%") do call :try_folder "%%d"

rem If the only Python is too old or too new, start.py says so.
if not defined SUITABLE set SUITABLE=%ANY%
if not defined SUITABLE goto missing
call %SUITABLE% start.py %*
if "%errorlevel%"=="0" exit /b 0
goto failed

:missing
call :chinese "\u6ca1\u6709\u627e\u5230 Python\uff1a\u8bf7\u4ece python.org \u5b89\u88c5 3.11 \u5230 3.15 \u4e2d\u7684\u4e00\u4e2a\u7248\u672c\uff0c\u518d\u53cc\u51fb\u672c\u6587\u4ef6\u3002"
echo Python was not found: install 3.11 to 3.15 from python.org and double-click this file again.
goto failed

:zipped
call :chinese "\u8bf7\u5148\u628a\u6574\u4e2a\u538b\u7f29\u5305\u89e3\u538b\uff0c\u518d\u53cc\u51fb\u5176\u4e2d\u7684 start.bat\u3002"
echo Unpack the whole zip first, then double-click start.bat in the new folder.

:failed
pause
exit /b 1

:try
if defined SUITABLE exit /b
call %* -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 15))" >nul 2>nul
if "%errorlevel%"=="0" set SUITABLE=%*
if defined SUITABLE exit /b
call %* -c "pass" >nul 2>nul
if "%errorlevel%"=="0" set ANY=%*
exit /b

:try_folder
if defined SUITABLE exit /b
if not exist "%~1\python.exe" exit /b
rem Anaconda's Python finds its own libraries through the PATH.
set "PATH=%~1;%~1\Library\bin;%FIRST_PATH%"
call :try "%~1\python.exe"
exit /b

:try_inside
for %%n in (anaconda3 miniconda3 miniforge3) do call :try_folder "%~1\%%n"
exit /b

:try_registry
if defined SUITABLE exit /b
for /f "tokens=1,2,*" %%a in ('reg query %1\Software\Python /s /v ExecutablePath 2^>nul') do if "%%a"=="ExecutablePath" call :try_folder "%%~dpc."
exit /b

:chinese
powershell -NoProfile -Command "[regex]::Unescape('%~1')" 2>nul
exit /b
