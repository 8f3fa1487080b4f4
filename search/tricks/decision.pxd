# One decision, as a policy describes it to its network: a head, the rows that all the options
# share, and then each option's own. The options are the legal moves, lowest first.

from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.search.lister cimport Inlined, Lister, start_list, turn_to
from facedown.search.network cimport Network


cdef enum:
    # One for each card in a hand and each seat, which TrickGame bounds, and 39 that are fixed.
    MAX_SHARED = 64
    MAX_ROWS_EACH = 12

cdef struct Features:
    int head                    # the row of its output weights
    int shared_count
    int shared[MAX_SHARED]
    int rows_each
    int rows[MAX_OPTIONS * MAX_ROWS_EACH]

cdef struct Decision:
    Lister lister
    Features* features
    int* first_row              # of this option


cdef inline Inlined start_decision(
    Decision* decision, Features* features, Network network
) noexcept nogil:
    # A policy's weights are several times larger than the nearer caches.
    start_list(&decision.lister, features.shared, 0)
    decision.lister.fetches, decision.lister.weights = True, network.layer.units
    decision.features = features


cdef inline Inlined open_head(Decision* decision, int head) noexcept nogil:
    # A head's rows begin with its output weights.
    decision.features.head = head
    turn_to(&decision.lister, head + 1)


cdef inline Inlined close_shared(Decision* decision) noexcept nogil:
    decision.features.shared_count = decision.lister.next - decision.features.shared
    decision.first_row = decision.lister.next = decision.features.rows


cdef inline Inlined close_option(Decision* decision) noexcept nogil:
    # Every option of a decision has as many rows.
    decision.features.rows_each = decision.lister.next - decision.first_row
    decision.first_row = decision.lister.next
