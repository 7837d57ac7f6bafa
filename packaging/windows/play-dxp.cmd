@echo off
rem Waits for a DXP program. The settings are in dxp.toml, and the games go to the games folder.
title dxp-engine: DXP
setlocal
rem The engine refuses a flag that is given twice, so one of yours takes the place of ours.
set "CONFIG=--config dxp.toml"
for %%A in (%*) do if "%%~A"=="--config" set "CONFIG="
pushd "%~dp0"
"%~dp0dxp-engine.exe" dxp %CONFIG% %*
if errorlevel 1 pause
popd
