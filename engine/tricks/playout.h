/* Uniformly random tricks. They are in C so that they are sure to inline, and to unroll for
 * four seats. They have no branch on the cards, and nobody's choice waits for any
 * card but the lead, so the processor overlaps the seats. */
#ifndef FACEDOWN_PLAYOUT_H
#define FACEDOWN_PLAYOUT_H

#include "tricks/suits.h"

typedef struct {
    uint64_t *hands;
    uint64_t trumps, must_ruff;
    int seats;
    int features; /* a constant, so that a whole trick asks for them once */
} fd_round;

/* Replaces each set by its n-th member. Without pdep, every set takes as many steps as the largest
 * could need: that number can be foreseen, and n cannot. */
FD_INLINE void fd_pick(uint64_t *sets, const unsigned *n, int count, int largest, int features) {
    if (features & FD_BMI2) {
        for (int i = 0; i < count; i++) sets[i] = fd_deposit(sets[i], n[i]);
        return;
    }
    for (unsigned step = 0; step + 1 < (unsigned)largest; step++)
        for (int i = 0; i < count; i++) sets[i] &= sets[i] - (step < n[i]);
    for (int i = 0; i < count; i++) sets[i] &= 0 - sets[i];
}

/* Replaces each seat's choices by one of them. A seat has 16 bits of the dice. */
FD_INLINE void fd_choose(
    fd_round at, uint64_t *choices, int largest, uint64_t dice, uint64_t *rng
) {
    unsigned rolls[8] = {0};
    for (int seat = 0; seat < at.seats; seat++, dice >>= 16) {
        if (seat == 4) dice = fd_draw(rng);
        rolls[seat] = (uint16_t)dice * (unsigned)fd_count_with(choices[seat], at.features) >> 16;
    }
    fd_pick(choices, rolls, at.seats, largest, at.features);
}

/* Takes each seat's card from its hand. Returns the seat with the best one, and gives its hand. */
FD_INLINE int fd_settle(
    fd_round at, const uint64_t *played, uint64_t led, uint64_t *cards, uint64_t *hand
) {
    /* The cards of the seats whose number has each bit. */
    uint64_t trick = 0, ones = 0, twos = 0, fours = 0;
    for (int seat = 0; seat < at.seats; seat++) {
        at.hands[seat] ^= played[seat];
        trick |= played[seat];
        ones |= seat & 1 ? played[seat] : 0;
        twos |= seat & 2 ? played[seat] : 0;
        fours |= seat & 4 ? played[seat] : 0;
    }
    *cards = trick;
    /* The highest of some cards is a greater number than all the rest together. */
    uint64_t best = fd_either(trick & at.trumps, trick & led), half = best >> 1;
    ones &= best, twos &= best, fours &= best;
    int taker = (ones > half) + 2 * (twos > half) + 4 * (fours > half);
    /* The next trick waits for this hand, and a choice is quicker than a load. */
    *hand = at.seats != 4 ? at.hands[taker] : fd_if_above(
        twos, half,
        fd_if_above(ones, half, at.hands[3], at.hands[2]),
        fd_if_above(ones, half, at.hands[1], at.hands[0])
    );
    return taker;
}

/* What each seat may play if it cannot follow. */
FD_INLINE void fd_discards(fd_round at, uint64_t *choices) {
    for (int seat = 0; seat < at.seats; seat++) choices[seat] = at.hands[seat];
    if (at.must_ruff)
        for (int seat = 0; seat < at.seats; seat++)
            choices[seat] = fd_either(choices[seat] & at.must_ruff, choices[seat]);
}

/* Unless the lead is `limited`, `leads` is the leader's whole hand. */
FD_INLINE int fd_whole_trick(
    fd_round at, int limited, uint64_t *leads, uint64_t *rng, uint64_t *cards
) {
    int size = fd_count_with(at.hands[0], at.features);
    uint64_t choices[8] = {0}, lead = *leads;
    fd_discards(at, choices);
    if (size == 1)
        return fd_settle(at, choices, fd_followers(fd_lowest(lead), at.trumps), cards, leads);
    uint64_t dice = fd_draw(rng), sides = limited ? fd_count_with(lead, at.features) : size;
    unsigned roll = (unsigned)((dice >> 48) * sides >> 16);
    fd_pick(&lead, &roll, 1, size, at.features);
    uint64_t led = fd_followers(fd_lowest(lead), at.trumps);
    /* A free lead settles only the suit. The leader then follows it like the others, which gives
     * each of its cards the same chance. */
    for (int seat = 0; seat < at.seats; seat++) {
        uint64_t hand = limited ? fd_either(at.hands[seat] & lead, at.hands[seat]) : at.hands[seat];
        choices[seat] = fd_either(hand & led, choices[seat]);
    }
    /* The product stirs the bits that the lead has used. */
    fd_choose(at, choices, size, dice * 0x9e3779b97f4a7c15u, rng);
    return fd_settle(at, choices, led, cards, leads);
}

/* The seats that still hold `size` cards have yet to play. */
FD_INLINE int fd_rest_of_trick(
    fd_round at, int size, uint64_t led, uint64_t beats, int winner, uint64_t *rng, uint64_t *cards
) {
    uint64_t choices[8] = {0}, unused;
    fd_discards(at, choices);
    for (int seat = 0; seat < at.seats; seat++) {
        int64_t missing = fd_count_with(at.hands[seat], at.features) - size;
        choices[seat] = fd_either(at.hands[seat] & led, choices[seat]) & ~(uint64_t)missing;
    }
    fd_choose(at, choices, size, fd_draw(rng), rng);
    int best = fd_settle(at, choices, led, cards, &unused);
    return (int)fd_if_any(*cards & beats, best, winner);
}

/* These are macros because Play is declared in Cython, after this file. */
#define FD_ROUND(play, seats, features) \
    (fd_round){(play)->hands, (play)->trumps, (play)->must_ruff, seats, features}
#define FD_FOR_SEATS(call, play, seats, ...)                                                     \
    (FD_HAS(FD_POPCNT | FD_BMI2) ? call(FD_ROUND(play, seats, FD_POPCNT | FD_BMI2), __VA_ARGS__) \
     : FD_HAS(FD_POPCNT)         ? call(FD_ROUND(play, seats, FD_POPCNT), __VA_ARGS__)           \
                                 : call(FD_ROUND(play, seats, 0), __VA_ARGS__))
#define FD_IN_ROUND(call, play, seats, ...)                             \
    (FD_LIKELY((seats) == 4) ? FD_FOR_SEATS(call, play, 4, __VA_ARGS__) \
                             : FD_FOR_SEATS(call, play, seats, __VA_ARGS__))

#define fd_play_random_trick(play, seats, hand, rng, cards) \
    FD_IN_ROUND(fd_whole_trick, play, seats, 0, hand, rng, cards)
#define fd_play_random_trick_from(play, seats, leads, rng, cards) \
    FD_IN_ROUND(fd_whole_trick, play, seats, 1, leads, rng, cards)
#define fd_finish_random_trick(play, seats, rng, cards)                                         \
    FD_IN_ROUND(fd_rest_of_trick, play, seats, (play)->tricks_left, (play)->led, (play)->beats, \
                (play)->winner, rng, cards)

#endif
