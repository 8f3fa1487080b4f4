# cython: boundscheck=True, wraparound=True
"""Refuses the names and numbers that the rules may not pass."""

from cpython.long cimport PyLong_AsLongAndOverflow

from operator import index as whole

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError
from facedown.authoring.rules.values import as_points

cdef int MAX_NAME = limits.MAX_NAME, MAX_SCORE = limits.MAX_SCORE


cdef str checked_name(name, str what):
    if type(name) is not str:
        if not isinstance(name, str):
            raise MisuseError(f"{what} must be a string, not {type(name).__name__}: try str()")
        name = str.__str__(name)
    if not 0 < len(<str>name) <= MAX_NAME:
        raise MisuseError(f"{what} must have 1 to {MAX_NAME} characters")
    return <str>name


cdef checked_score(score):
    cdef bint is_number = type(score) is int or hasattr(score, "__float__")
    if not (is_number and -MAX_SCORE <= score <= MAX_SCORE):
        raise MisuseError(f"a score must be a number within {MAX_SCORE:,} of 0")
    return score if type(score) is int else as_points(score)


cdef int checked_number(number, int low, int high, str what) except? -1:
    cdef int overflow = True
    cdef long small = PyLong_AsLongAndOverflow(number, &overflow) if type(number) is int else 0
    if not overflow and low <= small <= high:
        return small
    if not hasattr(number, "__index__"):
        raise MisuseError(f"{what} must be a whole number, not {type(number).__name__}")
    if not low <= number <= high:
        raise MisuseError(f"{what} must be from {low} to {high}", repr(number))
    return whole(number)
