"""The format of a packed model, and the kinds of system that it can hold."""
