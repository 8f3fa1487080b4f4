from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.trace cimport Trace


# Meets the demands one after the other, without a thought for those that come later.
cdef int sweep(Trace trace, Rng* rng) except -1
# Works on the first unmet demand, for so many steps at most. Gives the steps that it took.
cdef int settle(Trace trace, Rng* rng, int steps) except -1
# The first hop with an unmet demand, or one past the end.
cdef int first_unmet(Trace trace, int start) noexcept
# Gives the card that is on this path at this hop another past, if one meets the demands as well.
cdef bint stir(Trace trace, Rng* rng, int card, int hop, int tries) noexcept
