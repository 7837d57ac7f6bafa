"""A Hub engine that answers each ``go`` with its next argument, in which ``;`` ends a line."""

import sys

answers = iter(sys.argv[1:])
for line in sys.stdin:
    word = line.split()[0]
    if word == "quit":
        break
    fixed = {"hub": "wait", "init": "ready", "ping": "pong"}
    if text := next(answers) if word == "go" else fixed.get(word):
        print(text.replace(";", "\n"), flush=True)
