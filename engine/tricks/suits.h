/* The cards that follow each card. A table is quicker than a division by 13. */
#ifndef FACEDOWN_SUITS_H
#define FACEDOWN_SUITS_H

#include "intrinsics.h"

#define FD_THIRTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x
/* By card. Those past the four suits are always trumps. */
static const uint64_t fd_suits[64] = {
    FD_THIRTEEN(0x1fffull), FD_THIRTEEN(0x1fffull << 13),
    FD_THIRTEEN(0x1fffull << 26), FD_THIRTEEN(0x1fffull << 39),
};

FD_INLINE uint64_t fd_followers(int card, uint64_t trumps) {
    return fd_if_any(trumps >> card & 1, trumps, fd_suits[card]);
}

#endif
