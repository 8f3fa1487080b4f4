"""The base of a trick game's critic. By itself it judges nothing, so rounds are played out."""


cdef class Critic:
    cdef bint judges(self, const Play* play) noexcept nogil:
        return False

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        return 0

    cdef void learn(self, const Play* positions, int length, const Play* end) noexcept nogil:
        pass
