# One decision, as a policy describes it to its network: a head, the rows that all the options
# share, and then each option's own. The options are the legal moves, lowest first.

from facedown.engine.tricks.position cimport MAX_OPTIONS
from facedown.search.lister cimport (
    Hidden, Inlined, Lister, clear_hidden, copy_hidden, output_of, start_list, turn_to,
)
from facedown.search.network cimport Unit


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

# It ends as a list of features, or as the options' logits.
cdef struct Decision:
    Lister lister
    Features* features
    int* first_row              # of this option
    float* logit                # the next one
    const Unit* output
    Hidden shared


cdef inline Inlined start_features(Decision* decision, Features* features) noexcept nogil:
    start_list(&decision.lister, features.shared, 0)
    decision.features = features


cdef inline Inlined start_logits(
    Decision* decision, const Unit* weights, float* logits
) noexcept nogil:
    decision.lister.adds, decision.lister.weights, decision.logit = True, weights, logits
    clear_hidden(&decision.lister.sum)


cdef inline Inlined open_head(Decision* decision, int head) noexcept nogil:
    # A head's rows begin with its output weights.
    turn_to(&decision.lister, head)
    if decision.lister.adds:
        decision.output = decision.lister.at
    else:
        decision.features.head = head
    turn_to(&decision.lister, head + 1)


cdef inline Inlined close_shared(Decision* decision) noexcept nogil:
    if decision.lister.adds:
        copy_hidden(&decision.shared, &decision.lister.sum)
    else:
        decision.features.shared_count = decision.lister.next - decision.features.shared
        decision.first_row = decision.lister.next = decision.features.rows


cdef inline Inlined close_option(Decision* decision) noexcept nogil:
    # Every option of a decision has as many rows.
    if decision.lister.adds:
        decision.logit[0] = output_of(&decision.lister.sum, decision.output)
        decision.logit += 1
        copy_hidden(&decision.lister.sum, &decision.shared)
    else:
        decision.features.rows_each = decision.lister.next - decision.first_row
        decision.first_row = decision.lister.next
