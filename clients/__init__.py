"""The network clients, and the shell of the web page."""
