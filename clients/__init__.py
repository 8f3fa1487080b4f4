"""The Python clients, terminal play and the web page."""
