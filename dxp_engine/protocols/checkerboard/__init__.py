"""CheckerBoard's engine interface, for both its ends, with no I/O."""
