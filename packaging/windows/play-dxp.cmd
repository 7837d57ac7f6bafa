@echo off
rem Waits for a DXP program. The settings are in dxp.toml, and the games go to the games folder.
title dxp-engine: DXP
pushd "%~dp0"
"%~dp0dxp-engine.exe" dxp --config dxp.toml %*
if errorlevel 1 pause
popd
