@echo off
rem Serves the board to this computer and opens it in the browser. Close this window to stop.
title dxp-engine: board
"%~dp0dxp-engine.exe" web --open %*
if errorlevel 1 pause
