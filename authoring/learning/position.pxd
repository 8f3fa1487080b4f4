from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.memory cimport Memory
from facedown.authoring.learning.notes cimport Note
from facedown.authoring.learning.scene cimport Scene


# What the seat knows, apart from the scores and its moves.
cdef void describe_position(Scene scene) noexcept
# The cards that others hold, from a critic's memory.
cdef void describe_hidden(Scene scene, Memory truth) noexcept
cdef void describe_notes(Scene scene, Key subject, const Note* notes, int count) noexcept
