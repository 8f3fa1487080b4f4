cimport cython
from libc.stdint cimport uint32_t, uint64_t


cdef struct Slot:
    uint64_t key
    int value           # 0 in an empty slot


@cython.final
cdef class KeyMap:
    cdef Slot* slots
    cdef uint32_t mask
    cdef readonly int count

    # The key's value, which starts at 0, for the caller to make it anything else.
    cdef int* entry(self, uint64_t key) except NULL

    cdef inline Slot* find(self, uint64_t key) noexcept:
        cdef uint32_t place = <uint32_t>(key >> 8) & self.mask
        while self.slots[place].value and self.slots[place].key != key:
            place = (place + 1) & self.mask
        return &self.slots[place]

    cdef inline int get(self, uint64_t key) noexcept:
        return self.find(key).value
