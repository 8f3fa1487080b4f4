# Asks for a line of memory that will soon be read. Any address is safe.

from libc.stdint cimport uintptr_t


cdef extern from "intrinsics.h" nogil:
    void prefetch "fd_prefetch"(uintptr_t address) noexcept
