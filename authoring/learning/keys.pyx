"""A hash table from well-mixed keys to numbers. A dict would cost more than the network does."""

cimport cython
from libc.stdlib cimport calloc, free


@cython.final
cdef class KeyMap:
    def __cinit__(self, items=()):
        self.slots, self.mask = <Slot*>calloc(1024, sizeof(Slot)), 1023
        if not self.slots:
            raise MemoryError
        for key, value in items:
            if value:
                self.entry(key)[0] = value

    def __dealloc__(self):
        free(self.slots)

    cdef int* entry(self, uint64_t key) except NULL:
        cdef Slot* old = self.slots
        cdef Slot* slot = self.find(key)
        cdef uint32_t size = self.mask + 1, place
        if slot.value:
            return &slot.value
        if 2 * <uint32_t>self.count > size:
            slot = <Slot*>calloc(2 * size, sizeof(Slot))
            if not slot:
                raise MemoryError
            self.slots, self.mask = slot, 2 * size - 1
            for place in range(size):
                if old[place].value:
                    self.find(old[place].key)[0] = old[place]
            free(old)
            slot = self.find(key)
        slot.key, self.count = key, self.count + 1
        return &slot.value

    def items(self):
        return [
            (self.slots[place].key, self.slots[place].value)
            for place in range(self.mask + 1) if self.slots[place].value
        ]
