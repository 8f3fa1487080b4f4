# cython: boundscheck=True, wraparound=True
"""Deals the hidden cards, and the other seats' secrets, with their true chances given a seat's log.

Every order of a shuffle is as likely as any other, and so is every move on offer for a secret,
unless the others' last moves are read: then a deal also counts by the policy's chance of them. A
Metropolis chain walks over the games that give the log, and runs the rules on each one before it
takes it. It proposes in two ways, both as likely backwards as forwards:

- A *walk* makes many trades that break no constraint. It goes far, and is usually accepted.
- A *jump* changes a shuffle or a secret and lets the rules decide the rest. It heeds no
  constraint, so it reaches every game, and a wrong guess can slow the chain but not bias it.
"""

cimport cython
from libc.math cimport exp, log

from facedown.engine.rng cimport draw, draw_fraction
from facedown.authoring.dealing.replay cimport AGAIN, LOOSE, STRICT, foreseen, replay_of
from facedown.authoring.dealing.script cimport UNSEEN, allocate, pick
from facedown.authoring.rules.run cimport ANSWERED, SHUFFLED, Card, Journal

from facedown.authoring.dealing import tuning
from facedown.authoring.rules.blame import MisuseError, rules_error

cdef int LEARNING_STEPS = tuning.LEARNING_STEPS
cdef enum:
    LONGEST_CHAIN = 4


@cython.final
cdef class Sampler:
    """A `Finder` makes one, from the deal that it has found."""

    def __cinit__(
        self, Trace found not None, Learner learner not None, answers, loose, Rng seed,
        Guesser guesser,
    ):
        cdef int card
        cdef Trace trace = found.copy()
        self.trace, self.script, self.blocks = trace, trace.script, []
        self.rng, self.answers, self.keeps_journals = seed, answers, True
        self.learner = learner.copy(trace, draw(&self.rng))
        self.loose = <int*>allocate(self.blocks, trace.cards * sizeof(int))
        self.open_hops = <int*>allocate(self.blocks, trace.hops * sizeof(int))
        for card in range(trace.cards):
            self.loose[self.loose_count] = card
            self.loose_count += self.script.names[card] in loose
        self._list_open_hops()
        self.shuffles = [
            self._slots(line) for line, event in enumerate(self.script.events)
            if event.kind == SHUFFLED and event.size > 1 and self.script.hides(event.first)
        ]
        self.stride = 8 + self.loose_count
        self.guesser, self.reads_from = guesser, self.script.length
        if guesser is not None:
            self.reads_from = min([self.script.length] + [
                line for line, event in enumerate(self.script.events)
                if event.kind == ANSWERED and event.first != self.script.seat
            ][-tuning.MOVES_READ:])
        cdef Replay replay = self._rerun(self.reads_from)
        self.log_likelihood = replay.log_likelihood
        self.offers, self.log_copies = replay.offers, replay.log_copies
        self.steady = self._steady(replay)
        replay.close()

    def _slots(self, int line):
        """A shuffle's hops, and those of them whose cards do not come off the top in sight."""
        cdef Trace trace = self.trace
        cdef int hop, onward
        hops, unseen = range(self.script.lines[line].hop + 1, self.script.lines[line + 1].hop), []
        for hop in hops:
            onward = hop + 1
            while onward < trace.hops and trace.movers[onward] != trace.movers[hop]:
                onward += 1
            if onward == trace.hops or trace.free[onward] or self.script.hops[onward].face < 0:
                unseen.append(hop)
        return hops, unseen or hops

    def places(self, int deals):
        """How often a card of each name lay in each pile, by number, over some deals."""
        cdef Trace trace = self.trace
        cdef int card, _deal, piles = self.script.pile_count
        blocks = []
        cdef int* counts = <int*>allocate(blocks, self.script.face_count * piles * sizeof(int))
        for _deal in range(deals):
            self.skip()
            for card in range(trace.cards):
                counts[self.script.faces[card] * piles + trace.path(card)[trace.hops]] += 1
        return {
            name: [counts[<int>face * piles + card] for card in range(piles)]
            for name, face in self.script.lexicon.faces.items()
        }

    def skip(self):
        """Moves on to the next deal."""
        cdef Replay replay = self._step()
        if replay is not None:
            replay.close()

    def reveal(self):
        """A run of the present deal that keeps every event, for checks and tests."""
        cdef Replay replay = self._replay(AGAIN, None, 0)
        replay.log = []
        replay.fits()
        return replay

    cdef Replay deal(self):
        return self._step() or self.again()

    cdef Replay shuffle_undealt(self):
        cdef Trace trace = self.trace
        cdef bytes saved = trace.save()
        cdef int hop, first, second
        last_hops = {trace.movers[hop]: hop for hop in range(trace.hops)}
        for hops, _ in self.shuffles:
            if not self.script.seen[self.script.hops[<int>hops[0]].target]:
                undealt = [hop for hop in hops if last_hops[trace.movers[hop]] == hop]
                for place in range(1, len(undealt)):
                    first, second = undealt[pick(&self.rng, place + 1)], undealt[place]
                    if first != second:
                        trace.swap(trace.movers[first], trace.movers[second], first, trace.hops)
        cdef Replay replay = self._replay(AGAIN, None, 0)
        if replay.fits() and replay.offers == self.offers:
            return replay
        replay.close()
        trace.restore(<const Card*><const char*>saved)
        return self.again()

    cdef Replay again(self):
        return self._rerun(self.script.length)

    cdef Replay _replay(self, int mode, set changing, Rng seed):
        cdef Replay replay = replay_of(self.trace, self.answers, mode, changing, seed)
        if self.keeps_journals:
            replay.journal = Journal(replay.names)
        return replay

    cdef Replay _rerun(self, int reads_from):
        cdef Replay replay = self._replay(AGAIN, None, 0)
        replay.guesser, replay.reads_from = self.guesser, reads_from
        if not replay.fits():
            reason = "the same cards and moves gave another game: take all luck from the table"
            error = MisuseError(reason)
            raise replay.error or rules_error(replay.function, error, replay.generator)
        return replay

    cdef Replay _step(self):
        cdef bytes saved = self.trace.save()
        cdef Replay replay
        cdef bint learning = self.steps < LEARNING_STEPS
        cdef bint jumps = pick(&self.rng, 8) < (3 if self.script.secrets else 1)
        cdef bint far = pick(&self.rng, 4)
        self.steps += 1
        if jumps:
            replay = self._replay(LOOSE, self._jump(), draw(&self.rng))
        else:
            self._walk(<int>self.stride if far else 1 + <int>self.stride // 8)
            replay = self._replay(STRICT, self.steady, draw(&self.rng))
        replay.guesser, replay.reads_from = self.guesser, self.reads_from
        cdef bint fits = replay.fits()
        if learning and far and not jumps:
            self.stride = max(self.stride * (1.15 if fits else 0.8), 2)
            self.stride = min(self.stride, 8 + self.loose_count + self.open_count // 4)
        if fits and self._accepts(replay):
            self.accepted += 1
            self.answers, self.offers = replay.answers, replay.offers
            self.log_copies, self.log_likelihood = replay.log_copies, replay.log_likelihood
            if jumps:
                self.steady = self._steady(replay)
                self.trace.drop_unmet(self.script.length, self.script.length)
            return replay
        if learning and not fits and not jumps:
            if replay.surprises:
                self.learner.learn_hops(replay)
                self._list_open_hops()
            else:
                self.learner.explain(replay.lost, replay.answers)
        replay.close()
        self.trace.restore(<const Card*><const char*>saved)
        self.trace.drop_unmet(self.script.length, self.script.length)
        return None

    cdef bint _accepts(self, Replay replay) except -1:
        # What was drawn anew was proposed with its true chance. The rest must be weighed.
        cdef double odds = self.log_copies - replay.log_copies if replay.mode == STRICT else 0
        odds += replay.log_likelihood - self.log_likelihood
        for line, moves in replay.offers.items():
            if replay.redraws(line):
                continue
            odds += log(len(self.offers[line])) - log(len(moves))
            # The way back must treat each secret as the way here did.
            if replay.mode == STRICT and line not in self.steady:
                if self._is_foreseen(replay, line):
                    return False
        return odds >= 0 or draw_fraction(&self.rng) < exp(odds)

    cdef set _steady(self, Replay replay):
        return {line for line in replay.offers if self._is_foreseen(replay, line)}

    def _is_foreseen(self, Replay replay, int line):
        answer = replay.answers[line]
        wording, faces = self.script.lexicon.cards_in(answer)
        return faces and foreseen(self.trace, line, replay.offers[line], wording) == answer

    cdef set _jump(self):
        # Gives the secrets to draw anew. No choice here may depend on the present deal.
        cdef int way = pick(&self.rng, 4) if self.script.secrets else 0, count = len(self.shuffles)
        secrets = self.script.secrets
        if not pick(&self.rng, 8):
            for slots in self.shuffles:
                self._jumble(slots, 2 * len(slots[0]))
            return set(secrets)
        if way < 2 and count:
            self._jumble(self.shuffles[max(pick(&self.rng, count), pick(&self.rng, count))], 1)
        if way % 2:
            return set(secrets[-1 - pick(&self.rng, min(len(secrets), 4)):])
        count = way and 1 + pick(&self.rng, 2)
        return {secrets[pick(&self.rng, len(secrets))] for _ in range(count)}

    def _jumble(self, slots, int trades):
        cdef Trace trace = self.trace
        cdef int first, second, _trade
        hops = slots[pick(&self.rng, 8) > 0]
        for _trade in range(trades + pick(&self.rng, 2)):
            first, second = hops[pick(&self.rng, len(hops))], hops[pick(&self.rng, len(hops))]
            if first != second:
                a, b = trace.movers[first], trace.movers[second]
                trace.swap(a, b, min(first, second), trace.hops)

    cdef int _list_open_hops(self) except -1:
        cdef int hop
        self.open_count = 0
        for hop in range(self.trace.hops):
            self.open_hops[self.open_count] = hop
            self.open_count += self.trace.free[hop] and self.script.hops[hop].face == UNSEEN
        return 0

    cdef void _walk(self, int trades) noexcept:
        cdef int _trade
        for _trade in range(trades if self.open_count else 0):
            if self.loose_count and pick(&self.rng, 2):
                self._trade_loose_cards()
            else:
                self._trade_at_hop()

    cdef void _trade_at_hop(self) noexcept:
        cdef Trace trace = self.trace
        cdef int start = self.open_hops[pick(&self.rng, self.open_count)], end, _try
        cdef int a = trace.movers[start], b = a
        for _try in range(24):
            b = pick(&self.rng, trace.cards)
            if trace.path(b)[start] == trace.path(a)[start]:
                break
        else:
            return
        if a == b:
            return
        cdef bint differ = self.script.faces[a] != self.script.faces[b], seen
        end = trace.next_hop(a, b, b, start + 1)
        while end < trace.hops:
            seen = differ and self.script.hops[end].face != UNSEEN
            if trace.meet(a, b, end) and (seen or pick(&self.rng, 2)):
                break
            if seen:
                return
            end = trace.next_hop(a, b, b, end + 1)
        if trace.swap(a, b, start, end) > 0:
            trace.swap(a, b, start, end)

    cdef void _trade_loose_cards(self) noexcept:
        # Where every trade of two cards breaks a constraint, three or four may still change places.
        cdef Trace trace = self.trace
        cdef int cards[LONGEST_CHAIN]
        cdef int starts[LONGEST_CHAIN]
        cdef int length = 2 if pick(&self.rng, 3) else 3 + pick(&self.rng, 2), change = 0, link
        for link in range(length):
            cards[link] = self.loose[pick(&self.rng, self.loose_count)]
            starts[link] = -1
            if link and cards[link] != cards[link - 1]:
                starts[link] = trace.meeting_before(cards[link - 1], cards[link], trace.hops - 1)
            if starts[link] >= 0:
                change += trace.swap(cards[link - 1], cards[link], starts[link], trace.hops)
        for link in range(length - 1 if change > 0 else 0, 0, -1):
            if starts[link] >= 0:
                trace.swap(cards[link - 1], cards[link], starts[link], trace.hops)
