# cython: boundscheck=True, wraparound=True
"""Runs the rules from their start along a trace, and stops at the first event that is not logged.

Past the end of the log it is a plain run, on which a search plays out the game.
"""

cimport cython
from libc.math cimport log

from facedown.authoring.dealing.script cimport Line, pick
from facedown.authoring.rules.run cimport (
    ANNOUNCED, ANSWERED, ASKED, BY_NAME, BY_PLACE, FINISHED, LAID, MOVED, NOTED, ROLLED, SCORED,
    SHOWN, SHUFFLED, Card,
)

from facedown.authoring.dealing import tuning
from facedown.authoring.dealing.lexicon import in_words
from facedown.errors import RulesError

cdef double OFF_POLICY = tuning.OFF_POLICY


class _Differs(BaseException):
    """Not an `Exception`, so that the rules do not catch it."""


cdef Replay replay_of(Trace trace, dict answers, int mode, set changing, Rng seed):
    cdef Replay replay = Replay.__new__(Replay, trace.script.setup)
    replay.script, replay.trace, replay.mode, replay.rng = trace.script, trace, mode, seed
    replay.answers, replay.changing = dict(answers), changing
    replay.offers, replay.surprises, replay.mismatches, replay.goal = {}, [], [], -1
    replay.reads_from = trace.script.length
    return replay


cdef Mismatch probe(Trace trace, dict answers, int goal, int last, int after, dict renames):
    cdef Replay replay = replay_of(trace, answers, PROBING, None, 0)
    replay.goal, replay.last, replay.renames_after, replay.renames = goal, last, after, renames
    replay.fits()
    replay.close()
    return None if replay.events > last else replay.lost


cdef str foreseen(Trace trace, int line, tuple moves, str wording):
    cdef int hop
    cdef Script script = trace.script
    cdef list leaving = [script.faces[trace.movers[hop]] for hop in script.sequels[line]]
    cards_in, best = script.lexicon.cards_in, None
    for move in moves if leaving else ():
        rest, faces = cards_in(move)
        if not faces or wording is not None and rest != wording:
            continue
        left, lateness = list(leaving), 0
        for face in faces:
            if face not in left:
                break
            lateness += left.index(face)
            left[left.index(face)] = None
        else:
            rank = (-len(faces), lateness, move)
            best = rank if best is None else min(best, rank)
    return best and best[2]


@cython.final
cdef class Mismatch:
    pass


@cython.final
cdef class Replay(Run):
    cdef bint fits(self) except -1:
        cdef Happening failure = Happening(-1, 0, 0, 0, 0, NULL, 0)
        try:
            self.advance(None)
            while self.events < self.script.length and self.lost is None:
                self.answer(self._answer())
        except _Differs:
            pass
        except RulesError as error:
            self.error, self.lost = error, self.lost or self._mismatch(&failure, None)
        return self.lost is None and not self.mismatches

    cdef str _answer(self):
        cdef int line = self.events
        cdef tuple moves = self.question.moves
        cdef Happening missing = Happening(ANSWERED, self.question.seat, 0, 0, 0, NULL, 0)
        cdef str answer = self.script.texts[line]
        if answer is None:
            moves = self.offers[line] = tuple(sorted(set(moves)))
            answer = self.answers.get(line)
            if self.redraws(line):
                answer = moves[pick(&self.rng, len(moves))]
            elif self.mode == STRICT and line in self.changing:
                answer = foreseen(self.trace, line, moves, self.script.lexicon.cards_in(answer)[0])
            elif self.mode == SEARCHING:
                wording = answer and self.script.lexicon.cards_in(answer)[0]
                answer = foreseen(self.trace, line, moves, wording) or (
                    answer if answer in moves else foreseen(self.trace, line, moves, None)
                ) or moves[pick(&self.rng, len(moves))]
            self.answers[line] = answer
        if answer not in moves:
            self._differ(&missing, moves)
        if line >= self.reads_from and self.question.seat != self.script.seat:
            if self.question.secret or not self.guesser.only_secrets:
                self._read(answer)
        return answer

    cdef int _read(self, str answer) except -1:
        cdef int choices = len(set(self.question.moves))
        cdef double chance = self.guesser.chance_of(self, answer)
        chance = OFF_POLICY / choices + (1 - OFF_POLICY) * chance
        # The chain already gives each secret answer an equal share.
        self.log_likelihood += log(chance * choices if self.question.secret else chance)
        return 0

    cdef bint redraws(self, int line):
        if self.mode in (LOOSE, STRICT) and line >= self.script.pending:
            return True
        return self.mode <= LOOSE and line in self.changing

    cdef Mismatch _mismatch(self, Happening* event, text):
        cdef Mismatch wrong = Mismatch.__new__(Mismatch)
        cdef int i
        wrong.line, wrong.kind, wrong.first, wrong.text = self.events, event.kind, event.first, text
        wrong.cards = [event.cards[i] for i in range(event.count)]
        if self.mode == SEARCHING and event.kind >= 0 and event.kind != ANSWERED:
            wrong.event = self._event(event, text)
        if event.kind == SCORED or event.kind == NOTED:
            wrong.kind, wrong.text = ANNOUNCED, in_words(text)
        wrong.reads = [(<Stack>pile).read_at for pile in self.piles]
        return wrong

    cdef int _differ(self, Happening* event, text) except -1:
        self.lost = self.lost or self._mismatch(event, text)
        raise _Differs

    cdef int check(self, Happening* event, text) except -1:
        if self.events >= self.script.length:
            return 0
        cdef const Line* line = &self.script.lines[self.events]
        cdef int i
        cdef bint is_fact = event.kind == SCORED or event.kind == NOTED
        cdef bint same = self.lost is None and event.first == line.first and (
            line.kind == ANNOUNCED and line.second == event.kind if is_fact else
            event.kind == line.kind and event.second == line.second and event.count == line.count
        )
        if same and SHUFFLED <= event.kind <= SHOWN:
            same = self._follow(event)
        elif same and event.kind != ANSWERED and event.kind != ROLLED:
            logged = self.script.texts[self.events]
            if event.kind == ASKED:
                same = logged is None or frozenset(text) == logged
            else:
                logged = self.script.events[self.events].text if is_fact else logged
                same = text is logged or text == logged
                # Words change nothing else, so a search goes on to see what else is wrong.
                if not same and event.kind != LAID and not 0 <= self.goal <= self.events:
                    if self.mode == SEARCHING:
                        self.mismatches.append(self._mismatch(event, text))
                    same = self.mode == SEARCHING or self.mode == PROBING
            for i in range(event.count if event.kind == LAID and same else 0):
                same &= self.names[event.cards[i]] is self.script.names[event.cards[i]]
        if not same:
            return self._differ(event, text)
        return self._rename() if self.mode == PROBING else 0

    cdef int _rename(self) except -1:
        cdef Stack pile
        if self.events == self.last:
            self.events += 1
            raise _Differs
        if self.events == self.renames_after:
            for card, name in self.renames.items():
                self.names[card] = name
            for pile in self.piles:
                pile.snapshot = None
        return 0

    cdef int _follow(self, Happening* event) except -1:
        # Makes the trace agree with the cards that the rules moved, and says whether the log does.
        cdef Trace trace = self.trace
        cdef int first = self.script.lines[self.events].hop + (event.kind == SHUFFLED)
        cdef int hop, card, planned, end
        cdef bint as_seen = True
        if self.mode == PROBING:
            seen = self.script.events[self.events].cards
            return self.events <= self.renames_after or seen is None or seen == tuple([
                self.names[event.cards[hop]] for hop in range(event.count)
            ])
        for hop in range(first, first + event.count):
            card, planned = event.cards[hop - first], trace.movers[hop]
            if self.mode == SEARCHING and event.kind != SHUFFLED and self.script.hides(event.first):
                if event.picked == BY_PLACE:
                    trace.free[hop] = False
                elif not trace.named[hop]:
                    trace.free[hop] = trace.named[hop] = True
            if card != planned:
                if event.picked == BY_NAME:
                    self.surprises.append((hop, planned, card))
                if self.mode >= STRICT:
                    return False
                end = trace.hops if self.mode == LOOSE else trace.meeting_after(card, planned, hop)
                trace.swap(card, planned, hop, end)
            as_seen &= not trace.misleads(hop)
        return as_seen

    cdef tuple given_round(self):
        if self.script.lines[min(self.events, self.script.length)].kind == FINISHED:
            return self.script.texts[self.events]
        return None

    cdef int end_round(self) except -1:
        cdef Happening event = Happening(FINISHED, 0, 0, 0, 0, NULL, 0)
        if self.events < self.script.length:
            self._differ(&event, (self.result, tuple(self.totals)))
        # What follows is past the log, so it must not take the numbers of the round's lines.
        cdef int events = self.events
        Run.end_round(self)
        self.events = events
        return 0

    cdef list names_of(self, cards):
        cdef const Line* line = &self.script.lines[min(self.events, self.script.length)]
        cdef list given = list(cards)
        if line.kind == LAID:
            logged = self.script.names[len(self.names):len(self.names) + line.count]
            if given == logged:
                return logged
        return Run.names_of(self, given)

    cdef int shuffle(self, Stack pile) except -1:
        cdef const Line* line = &self.script.lines[min(self.events, self.script.length)]
        cdef int place
        if self.lost is not None or line.kind != SHUFFLED or line.first != pile.number:
            return Run.shuffle(self, pile)
        for place in range(min(pile.size, line.count)):
            pile.cards[place] = self.trace.movers[line.hop + 1 + place]
        return 0

    cdef int roll(self, int sides) except -1:
        cdef const Line* line = &self.script.lines[min(self.events, self.script.length)]
        return line.second if line.kind == ROLLED and line.first == sides else Run.roll(self, sides)

    cdef int choose_copy(self, Stack pile, int place) except -1:
        # The rules cannot tell copies apart, so any of them may be called the one that hops. A
        # game then has a trace for each way to call them, and each counts for its share.
        cdef const Line* line = &self.script.lines[min(self.events, self.script.length)]
        cdef int copies = 0, chosen = place, other
        if self.script.face_count == self.script.card_count or line.kind not in (MOVED, SHOWN):
            return place
        cdef Card planned = self.trace.movers[line.hop]
        for other in range(pile.size):
            if self.names[pile.cards[other]] is self.names[pile.cards[place]]:
                copies += 1
                if self.mode == LOOSE:
                    chosen = chosen if pick(&self.rng, copies) else other
                elif pile.cards[other] == planned:
                    chosen = other
        pile.cards[place], pile.cards[chosen] = pile.cards[chosen], pile.cards[place]
        self.log_copies += log(copies)
        return place
