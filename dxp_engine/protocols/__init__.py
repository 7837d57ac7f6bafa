"""The wire protocols, with no I/O: messages, codecs and state machines."""
