from facedown.games.basketball.position cimport CourtInfoSet
from facedown.search.knowledge cimport Proof


# Adds the moves that win whatever happens, or that lose whatever happens.
cdef void find_certainties(CourtInfoSet info_set, Proof* proof) noexcept
