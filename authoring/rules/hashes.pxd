# Unlike Python's own hashes, these are the same in every process. Stored weights depend on them.

from libc.stdint cimport uint64_t


cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept nogil:
    state = (state ^ value) * 0x9e3779b97f4a7c15ULL
    state = (state ^ (state >> 32)) * 0xbf58476d1ce4e5b9ULL
    return state ^ (state >> 29)


cdef inline uint64_t text_hash(str text) noexcept:
    cdef uint64_t state = 0xcbf29ce484222325ULL
    cdef Py_UCS4 letter
    for letter in text:
        state = (state ^ <uint64_t>letter) * 0x100000001b3ULL
    return state
