/* Checks the C headers against plain arithmetic, without Python, so that it can be built for other
 * processors and by other compilers. It prints the features in use and a digest of its answers. */
#include <stdio.h>

#include "network.h"
#include "tricks/playout.h"
#include "ucb.h"

#define CHECK(claim) ((claim) ? (void)0 : (void)(printf("line %d\n", __LINE__), exit(1)))

static uint64_t rng = 1, digest;

static int below(int limit) { return (int)(fd_draw(&rng) % (unsigned)limit); }
static void record(uint64_t answer) { digest = (digest ^ answer) * 0x100000001b3u + 1; }

static void check_sets(void) {
    uint64_t set = fd_draw(&rng) >> below(64);
    int members = 0;
    for (int member = 0; member < 64; member++) {
        if (!(set >> member & 1)) continue;
        CHECK(fd_nth(set, members) == (uint64_t)1 << member);
        CHECK((members++ == 0) == (fd_lowest(set) == member));
        CHECK((set >> member == 1) == (fd_highest(set) == member));
    }
    CHECK(fd_count(set) == members && fd_either(set, 7) == (set ? set : 7));
}

static void check_bounds(void) {
    float edges[64][5], urge = (float)below(1000) / 300, best = 0;
    int count = 1 + below(64);
    for (int place = 0; place < count; place++) {
        edges[place][0] = (float)below(8) / 7, edges[place][1] = (float)(1 + below(3)) / 3;
        float bound = edges[place][0] + urge * edges[place][1];
        best = bound > best ? bound : best;
    }
    int place = fd_best_edge(edges[0], 5, count, urge);
    CHECK(place < count && edges[place][0] + urge * edges[place][1] > best * 0.9999f - 1e-9f);
    record(place);
}

enum { ROWS = 16, OPTIONS = 3, PLANE = ROWS * FD_PLANE_WIDTH };

static void check_network(void) {
    static _Alignas(64) int16_t units[ROWS * FD_MAX_WIDTH];
    int16_t zeros[FD_MAX_WIDTH] = {0}, shared[FD_MAX_WIDTH];
    fd_layer layer = {units, PLANE, below(2) ? 1 : 1 + below(4)};
    /* The largest weights make the sums wrap. */
    int rows[OPTIONS * 12], each = below(13), limit = below(4) ? 200 : 32767;
    float scores[OPTIONS];
    for (int i = 0; i < layer.planes * PLANE; i++) units[i] = (int16_t)(below(2 * limit) - limit);
    for (int i = 0; i < OPTIONS * 12; i++) rows[i] = below(ROWS);
    fd_add_rows(&layer, shared, zeros, rows, 5);
    fd_score(&layer, scores, shared, 1, rows, each, OPTIONS);
    for (int option = 0; option < OPTIONS; option++) {
        int64_t total = 0;
        for (int unit = 0; unit < layer.planes * FD_PLANE_WIDTH; unit++) {
            const int16_t *column = units + unit / FD_PLANE_WIDTH * PLANE + unit % FD_PLANE_WIDTH;
            int sum = 0;
            for (int i = 0; i < 5; i++) sum += column[rows[i] * FD_PLANE_WIDTH];
            for (int i = 0; i < each; i++) sum += column[rows[option * each + i] * FD_PLANE_WIDTH];
            total += (int16_t)sum > 0 ? (int16_t)sum * column[FD_PLANE_WIDTH] : 0;
        }
        CHECK(scores[option] * (FD_STEPS * FD_STEPS) == (float)(int32_t)total);
        record(fd_float_bits(scores[option]));
    }
}

static void check_tricks(void) {
    struct { uint64_t hands[7], trumps, must_ruff; } play = {{0}, 0, 0}, before;
    int seats = 2 + below(6), size = 1 + below(seats == 2 ? 17 : 52 / seats), leader = below(seats);
    uint64_t deck = ((uint64_t)1 << 52) - 1, cards;
    play.trumps = below(5) ? fd_suits[below(52)] : 0;
    play.must_ruff = below(2) ? play.trumps : 0;
    for (int i = 0; i < seats * size; i++) {
        uint64_t card = fd_nth(deck, below(52 - i));
        deck ^= card, play.hands[i % seats] |= card;
    }
    while (size--) {
        before = play;
        int limited = below(2);
        uint64_t some = limited ? play.hands[leader] & fd_draw(&rng) : 0;
        uint64_t leads = fd_either(some, play.hands[leader]), next = leads;
        int taker = limited ? fd_play_random_trick_from(&play, seats, &next, &rng, &cards)
                            : fd_play_random_trick(&play, seats, &next, &rng, &cards);
        uint64_t lead = cards & before.hands[leader], led = fd_suits[fd_lowest(lead)];
        CHECK(lead & leads && next == play.hands[taker]);
        for (int seat = 0; seat < seats; seat++) {
            uint64_t hand = before.hands[seat], card = hand ^ play.hands[seat];
            CHECK(fd_count(card) == 1 && card == (hand & cards));
            CHECK(hand & led ? card & led : !(hand & play.must_ruff) || card & play.must_ruff);
        }
        int best = fd_highest(cards & (cards & play.trumps ? play.trumps : led));
        CHECK(before.hands[taker] >> best & 1);
        record(cards), leader = taker;
    }
}

int main(void) {
    for (int round = 0; round < 500; round++)
        check_sets(), check_bounds(), check_network(), check_tricks();
    for (int feature = 0; feature < FD_FEATURES; feature++)
        if (fd_features >> feature & 1) printf("%s ", fd_feature_names[feature]);
    printf("%016llx\n", (unsigned long long)digest);
    return 0;
}
