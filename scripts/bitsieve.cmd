@echo off
rem Runs Bitsieve from an unpacked archive. JAVA_HOME picks the JDK, and JAVA_OPTS adds JVM flags.
rem The heap is half of the machine's memory; for a larger --memory, set JAVA_OPTS=-Xmx...
setlocal
set "BITSIEVE_JAVA=java"
if defined JAVA_HOME set "BITSIEVE_JAVA=%JAVA_HOME%\bin\java"

"%BITSIEVE_JAVA%" -XX:MaxRAMPercentage=50 -XX:-UsePerfData -Dsun.misc.unsafe.memory.access=allow -Dbitsieve.nothingSelected=71 %JAVA_OPTS% -jar "%~dp0..\lib\bitsieve.jar" %*

rem Status 1 means "absent", but a JVM that cannot start exits with 1 too. So the program says 71.
if %ERRORLEVEL% equ 0 exit /b 0
if %ERRORLEVEL% equ 71 exit /b 1
if %ERRORLEVEL% gtr 2 echo bitsieve: Java is missing or failed; install Java 17 or newer, or set JAVA_HOME 1>&2
exit /b 2
