"""Runs iterations without the GIL until a budget, the clock or a cancel flag stops them."""

cimport cython


cdef extern from "intrinsics.h" nogil:
    int fd_load_flag(const int* flag) noexcept
    void fd_raise_flag(int* flag) noexcept
    double fd_seconds() noexcept


@cython.final
cdef class Cancel:
    """A flag that any thread can set to stop a search, which then gives its best move so far."""

    def set(self):
        fd_raise_flag(&self.flag)

    def is_set(self):
        return fd_load_flag(&self.flag) != 0


cdef class Worker:
    def __cinit__(self, InfoSet info_set not None, Rng seed, *_settings, **_options):
        if not info_set.game.turn(&info_set.known).legal:
            raise ValueError("there is no move to make")
        self.info_set = info_set
        self.rng = seed
        self.batch = 256

    cdef void iterate(self, int iterations) noexcept nogil:
        pass

    def run(self, long long total, double seconds, Cancel cancel not None):
        """Goes on towards `total` iterations. It always does one batch, so there is an answer."""
        cdef double stop = fd_seconds() + seconds
        cdef int iterations
        with nogil:
            while self.iterations < total:
                iterations = <int>min(self.batch, total - self.iterations)
                self.iterate(iterations)
                self.iterations += iterations
                if self.proved or fd_load_flag(&cancel.flag) or fd_seconds() >= stop:
                    break

    def estimates(self):
        """One for each move that has been tried."""
        raise NotImplementedError
