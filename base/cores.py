"""How many cores this process may keep busy."""


def usable_cores() -> int:
    """Those it may run on, or its container's CPU quota, rounded up, if that is less."""
    # A program that searches on one thread should not wait for this import.
    from loky import cpu_count

    return int(cpu_count())
