@echo off
rem Double-click this on Windows. It takes the newest Python that Tongue supports.
setlocal
set "python=python"
for %%v in (3.11 3.12 3.13 3.14) do py -%%v -c "pass" >nul 2>nul && set "python=py -%%v"
%python% -c "pass" >nul 2>nul || goto missing
%python% "%~dp0run.py" %* && exit /b 0
goto failed

:missing
echo Tongue needs Python: install 3.14 from python.org, and open this file again.

:failed
pause
exit /b 1
