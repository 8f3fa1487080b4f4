from facedown.engine.tricks.play cimport Play


# For training only: it sees every hand, and foretells a round from the start of a trick.
cdef class Critic:
    cdef bint judges(self, const Play* play) noexcept nogil
    # The seat's expected `Policy.merit`.
    cdef float merit(self, const Play* play, int seat) noexcept nogil
    # Learns from positions that it judges, in the order of one round, and from how that ended.
    cdef void learn(self, const Play* positions, int length, const Play* end) noexcept nogil
