from facedown.authoring.dealing.sampler cimport Sampler
from facedown.engine.rng cimport Rng


cdef class Worker:
    cdef readonly long long iterations
    cdef readonly double resolution     # as in a compiled worker. Below 0, no moves count as equal
    cdef readonly bint proved           # more would add nothing, as no deal can be found
    cdef object view, error
    cdef object guesser                 # by which deals are weighed, or None
    cdef Sampler sampler
    cdef int skips                      # steps of the chain that are due before the next playout
    cdef Rng rng
    cdef int side
    cdef double base                    # taken from each reward, so that a high score stays precise
    cdef list moves, blocks

    cdef int _step(self) except -1
    # Takes one short step of a playout, on the sampler's present deal.
    cdef int play(self) except -1
