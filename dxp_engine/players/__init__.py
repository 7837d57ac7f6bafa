"""Whatever can play a game, behind one interface, and the streams that reach it."""
