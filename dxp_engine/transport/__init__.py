"""Sockets, child processes and traces, for both protocols."""
