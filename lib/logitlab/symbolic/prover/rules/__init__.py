"""The rules that a proof may use. Each states the conditions under which it is valid."""
