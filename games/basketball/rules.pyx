"""Basketball as the search plays it, with luck drawn from its generator."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from facedown.games.basketball.court cimport (
    ALL_ATTACKS, ATTACKING, BLOCKING, BLOCKS, KINDS, NO_BLOCK, OPENING, OVER, PILE_ATTACKS,
    SECOND_OPENING, SHUFFLING, THROWING, TOSSING, Shot, beats, block_choices, block_cost,
    block_works, finish_attack, free_slots, legal, make, mover, number, start_attacks, throws_made,
)
from facedown.engine.bits cimport count, has, lowest, nth
from facedown.engine.game cimport CONCEALED, STATE_WORDS, News, State, Turn
from facedown.engine.rng cimport Dice, draw, draw_member, roll

import math

assert sizeof(Court) <= STATE_WORDS * 8


cdef Shot shot_at(int attack, int chosen, int block) noexcept:
    cdef int ours = number(attack), theirs = number(chosen)
    cdef bint foul = block != NO_BLOCK
    if block_works(block, chosen):
        return Shot(0, 0)
    if ours <= 2:
        return Shot(3, foul) if ours == theirs or beats(ours, theirs) else Shot(0, 3 * foul)
    if beats(ours, theirs):
        return Shot(2, foul)
    return Shot(0, 2 if foul or ours == theirs else 0)


def _binomial(tries, chance):
    return [
        math.comb(tries, made) * chance**made * (1 - chance) ** (tries - made)
        for made in range(tries + 1)
    ]


def _shoot_out_chance(ours, theirs):
    sudden_death = ours * (1 - theirs) / (ours * (1 - theirs) + theirs * (1 - ours))
    return sum(
        first * second * (sudden_death if made == conceded else made > conceded)
        for made, first in enumerate(_binomial(3, ours))
        for conceded, second in enumerate(_binomial(3, theirs))
    )


cdef inline void play_random_attacks(
    const Laws* laws, Court* court, int until, bint substitutions, Rng* rng
) noexcept nogil:
    # The same odds as a uniform choice at every step, but with no branch on any card.
    cdef uint64_t present = court.present, face_up = court.face_up, free, slot
    cdef int seat = court.attacker, _done, slots, subs, choice, chosen, block, attack
    cdef int lead = court.scores[seat] - court.scores[seat ^ 1]
    cdef int tokens = court.tokens[seat ^ 1], our_tokens = court.tokens[seat]
    cdef uint8_t* cards
    cdef Shot shot
    cdef Dice dice
    for _done in range(court.done, until):
        dice = draw(rng)
        cards = court.cards[seat]
        free = free_slots(laws, present)
        slots = count(free)
        slot = nth(free, roll(&dice, slots))
        present ^= slot
        attack = cards[0]
        if substitutions:
            subs = 1 + (cards[1] != cards[2])
            choice = roll(&dice, slots + subs) + 1
            choice &= -<int>((choice <= subs) & (lead < 0))
            attack = cards[choice]
            cards[choice] = cards[0]
        chosen = cards[0] = court.pile[lowest(slot)]
        block = roll(&dice, block_choices(tokens)) & -<int>(not slot & face_up)
        shot = laws.shots[attack][chosen][block]
        lead = -(lead + shot.points + throws_made(laws, seat, shot.throws, dice))
        tokens, our_tokens = our_tokens, tokens - block_cost(block)
        seat ^= 1
    court.scores[seat] = court.scores[seat ^ 1] + lead
    court.tokens[seat ^ 1], court.tokens[seat] = tokens, our_tokens
    court.present = present
    court.attacker = seat
    court.done = until


@cython.final
cdef class Basketball(Game):
    def __cinit__(self, bint columns, double first_throws, double second_throws):
        cdef int seat, attack, chosen, block
        if not (0 < first_throws < 1 and 0 < second_throws < 1):
            raise ValueError("no such chance")
        self.seats = 2
        self.laws.cover[0], self.laws.cover[1] = (1, 1) if columns else (8, 9)
        self.laws.free_throw = [first_throws, second_throws]
        self.laws.shoot_out = _shoot_out_chance(first_throws, second_throws)
        for seat in range(2):
            for throws in range(4):
                chances = _binomial(throws, self.laws.free_throw[seat])
                for made in range(throws + 1):
                    self.laws.exactly[seat][throws][made] = chances[made]
                    self.laws.makes[seat][throws][made] = int(sum(chances[made + 1:]) * 2.0**58)
        for attack in range(KINDS):
            for chosen in range(KINDS):
                for block in range(BLOCKS):
                    self.laws.shots[attack][chosen][block] = shot_at(attack, chosen, block)

    def shot(self, int attack, int chosen, int block):
        """The points and the free throws that one attack earns."""
        if not (0 <= attack < KINDS and 0 <= chosen < KINDS and 0 <= block < BLOCKS):
            raise ValueError("no such card or block")
        cdef Shot shot = self.laws.shots[attack][chosen][block]
        return shot.points, shot.throws

    def free_slots(self, uint64_t present):
        return free_slots(&self.laws, present)

    cdef Turn turn(self, const State* state) noexcept nogil:
        return Turn(legal(&self.laws, <const Court*>state), mover(<const Court*>state))

    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil:
        cdef Court* court = <Court*>state
        cdef int phase = court.phase, seat = court.attacker, made
        make(&self.laws, court, move)
        news.size = 0
        if court.phase == THROWING:
            made = throws_made(&self.laws, seat, court.throws, draw(rng))
            news.facts[0] = court.cards[seat][0]
            news.facts[phase == BLOCKING] = made
            news.size = (phase == BLOCKING) + (court.throws != 0)
            finish_attack(court, made)
            if court.phase == SHUFFLING:
                start_last_minute(court, rng)
        elif phase == OPENING:
            news.size = CONCEALED
        elif phase == SECOND_OPENING:
            if court.phase == TOSSING:
                start_attacks(court, has(draw(rng), 63))
            news.size = 2
            news.facts[0] = court.cards[seat ^ 1][0]
            news.facts[1] = court.attacker
        return Turn(legal(&self.laws, court), mover(court))

    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil:
        cdef Court* court = <Court*>state
        cdef News news
        while court.phase != OVER and (
            court.phase != ATTACKING or court.substituted or court.done < 2
        ):
            self.apply(state, lowest(draw_member(rng, legal(&self.laws, court))), rng, &news)
        cdef Rng local = rng[0]
        if court.done < PILE_ATTACKS:
            play_random_attacks(&self.laws, court, PILE_ATTACKS, True, &local)
            start_last_minute(court, &local)
        play_random_attacks(&self.laws, court, ALL_ATTACKS, False, &local)
        judge(&self.laws, court.scores[0] - court.scores[1], outcome)
        rng[0] = local
