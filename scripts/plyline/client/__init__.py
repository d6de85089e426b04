"""The client: an engine process, the protocol spoken to it, and the values it returns."""
