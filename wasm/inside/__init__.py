"""What runs in the worker: the server's services, without threads, processes or ports."""
