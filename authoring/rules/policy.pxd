from facedown.authoring.rules.run cimport Run


cdef class Guesser:
    cdef bint only_secrets      # open moves then say nothing of the cards

    # How likely the seat that a run waits for is to make this one of its moves.
    cpdef double chance_of(self, Run run, str move) except -1


cpdef str ask_policy(policy, source)
