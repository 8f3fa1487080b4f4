# `what` names the argument in the error.
cdef str checked_name(name, str what)
cdef int checked_number(number, int low, int high, str what) except? -1
cdef checked_score(score)
