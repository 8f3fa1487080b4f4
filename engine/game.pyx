"""The base classes of every game, and slow ways to look inside them for tests and tools."""

from libc.string cimport memset

from facedown.engine.bits cimport lowest
from facedown.engine.rng cimport draw_member

import os
import re
import warnings


cdef extern from "cpu.h":
    enum:
        FD_FEATURES
    const char** fd_feature_names
    int fd_features
    int fd_named_features(const char* text)

for _name in re.findall("[a-zA-Z0-9]+", os.environ.get("FACEDOWN_DISABLE_CPU_FEATURES", "")):
    if not fd_named_features(_name.encode()):
        _known = ", ".join([fd_feature_names[i].decode() for i in range(FD_FEATURES)])
        warnings.warn(f"FACEDOWN_DISABLE_CPU_FEATURES: {_name} is not one of {_known}")


def cpu_features():
    """The optional processor features in use."""
    return [fd_feature_names[feature].decode() for feature in members(fd_features)]


def members(uint64_t bits):
    """The numbers in a 64-bit set, lowest first."""
    found = []
    while bits:
        found.append(lowest(bits))
        bits &= bits - 1
    return found


cdef class Game:
    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(0, 0)

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        return Turn(0, 0)

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        pass


cdef class InfoSet:
    def __cinit__(self):
        self.value_span = 1.0

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        pass

    cdef void locate(self, const State* state, double weight, double* tally) noexcept nogil:
        pass

    def sample_rewards(self, Rng seed, int playouts, bint stepwise):
        """The seat's reward in random games, by `playout` or move by move through `apply`."""
        cdef State state
        cdef Outcome outcome
        cdef News news
        cdef Turn turn
        memset(&outcome, 0, sizeof(outcome))
        rewards = []
        for _ in range(playouts):
            self.deal(&state, &seed)
            turn = self.game.turn(&state)
            while stepwise and turn.legal:
                turn = self.game.apply(&state, lowest(draw_member(&seed, turn.legal)), &seed, &news)
            self.game.playout(&state, &seed, &outcome)
            rewards.append(outcome.reward[self.seat])
        return rewards
