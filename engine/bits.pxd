# Sets of cards and of moves, as 64-bit words.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "intrinsics.h" nogil:
    int count "fd_count"(uint64_t members) noexcept
    int fd_count_with(uint64_t members, int features) noexcept
    # The n-th lowest member, as a set of one.
    uint64_t nth "fd_nth"(uint64_t members, int n) noexcept
    # These two need a set that is not empty.
    int lowest "fd_lowest"(uint64_t members) noexcept
    int highest "fd_highest"(uint64_t members) noexcept
    # These two choose without a branch: `members` unless it is empty, and `then` unless it is.
    uint64_t either "fd_either"(uint64_t members, uint64_t fallback) noexcept
    uint64_t if_any "fd_if_any"(uint64_t members, uint64_t then, uint64_t otherwise) noexcept


cdef inline int plain_count(uint64_t members) noexcept nogil:
    # `count` without asking the processor. In code for a newer one it becomes one instruction.
    return fd_count_with(members, 0)


cdef inline uint64_t only(int member) noexcept nogil:
    return (<uint64_t>1) << member


cdef inline bint has(uint64_t members, int member) noexcept nogil:
    return (members >> member) & 1


cdef inline uint64_t below(int member) noexcept nogil:
    return only(member) - 1


cdef inline uint64_t above(int member) noexcept nogil:
    return (~<uint64_t>1) << member


cdef inline uint64_t all_if(bint condition) noexcept nogil:
    return <uint64_t>0 - <uint64_t>condition


cdef inline void list_members(uint8_t* items, uint64_t members) noexcept nogil:
    while members:
        items[0] = lowest(members)
        items += 1
        members &= members - 1
