from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.phrases cimport Phrase
from facedown.authoring.learning.scene cimport Scene


# `question` tells one kind of question from another.
cdef void describe_move(Scene scene, Key question, const Phrase* move) noexcept
