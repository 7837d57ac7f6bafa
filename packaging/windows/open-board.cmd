@echo off
rem Serves the board to this computer and opens it in the browser. Close this window to stop.
title dxp-engine: board
setlocal
rem The engine refuses a flag that is given twice, so one of yours takes the place of ours.
set "OPEN=--open"
set CONFIG=--config "%~dp0dxp.toml"
for %%A in (%*) do if "%%~A"=="--config" set "CONFIG="
for %%A in (%*) do if "%%~A"=="--no-open" set "OPEN="
"%~dp0dxp-engine.exe" web %OPEN% %CONFIG% %*
if errorlevel 1 pause
