/* dxp-engine.exe: runs `python -m dxp_engine` with the Python in the folder beside it.

   The interpreter runs inside this process and not as a child, so a GUI's pipes, Ctrl-C and
   TerminateProcess all reach the engine itself, and nothing is left behind. */

#define _WIN32_WINNT 0x0602
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define LONGEST_PATH 32768

typedef int (*PythonMain)(int, wchar_t **);

static wchar_t folder[LONGEST_PATH], library[LONGEST_PATH], interpreter[LONGEST_PATH];

static int fail(const wchar_t *path) {
    fwprintf(stderr,
             L"dxp-engine: error: cannot load %ls (Windows error %lu); "
             L"extract the whole zip, and keep dxp-engine.exe beside its python folder\n",
             path, GetLastError());
    return 1;
}

int wmain(int count, wchar_t **given) {
    DWORD length = GetModuleFileNameW(NULL, folder, LONGEST_PATH);
    if (length == 0 || length > LONGEST_PATH - 64) return fail(L"its own path");
    wcscpy(wcsrchr(folder, L'\\'), L"\\python");
    wcscat(wcscpy(library, folder), L"\\" PYTHON_LIBRARY ".dll");
    wcscat(wcscpy(interpreter, folder), L"\\python.exe");

    AddDllDirectory(folder); /* Python's extension modules need the DLLs that are there. */
    HMODULE python = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    PythonMain run = python ? (PythonMain)(void *)GetProcAddress(python, "Py_Main") : NULL;
    wchar_t **words = calloc(count + 4, sizeof *words);
    if (!run || !words) return fail(library);

    int total = 0;
    words[total++] = interpreter;
    words[total++] = L"-m";
    words[total++] = L"dxp_engine";
    for (int index = 1; index < count; index++) words[total++] = given[index];
    /* Some GUIs take only the name of a program, and pass it no argument. */
    if (count == 1 && GetFileType(GetStdHandle(STD_INPUT_HANDLE)) == FILE_TYPE_PIPE) {
        words[total++] = L"hub";
    }
    return run(total, words);
}
