# cython: boundscheck=True, wraparound=True
"""Lays out a checked log as lines and hops."""

cimport cython

from facedown.authoring.rules.run cimport (
    ANNOUNCED, ANSWERED, ASKED, LAID, MOVED, NOTED, SCORED, SHOWN, SHUFFLED,
)

from facedown.authoring.dealing.lexicon import in_words, lexicon_of

cdef enum:
    LONGEST_SEQUEL = 60


@cython.final
cdef class Script:
    """`events` come from a `LogReader`, which has checked every number in them."""

    def __cinit__(self, setup, int seat, list events not None, frozenset without):
        cdef int line, card = 0, hop = 0, step
        cdef Line* at
        self.setup, self.seat, self.events, self.blocks = setup, seat, events, []
        self.without = without
        piles = [event for event in events if event.kind == LAID]
        self.names = [name for pile in piles for name in pile.cards]
        self.lexicon = lexicon_of(tuple(dict.fromkeys(self.names)))
        faces = self.lexicon.faces
        self.members = <bytes>self.lexicon.members
        self.length, self.card_count, self.face_count = len(events), len(self.names), len(faces)
        self.pile_count = len(piles)
        self.hop_count = sum([e.size + (e.kind == SHUFFLED) for e in events if e.kind != LAID])
        self.lines = <Line*>allocate(self.blocks, (self.length + 1) * sizeof(Line))
        self.hops = <Hop*>allocate(self.blocks, self.hop_count * sizeof(Hop))
        self.faces = <int16_t*>allocate(self.blocks, self.card_count * sizeof(int16_t))
        self.kinds = <int*>allocate(self.blocks, self.card_count * sizeof(int))
        self.homes = <uint16_t*>allocate(self.blocks, self.card_count * sizeof(uint16_t))
        self.seen = <uint32_t*>allocate(self.blocks, len(piles) * sizeof(uint32_t))
        self.texts, self.secrets = [], []
        for line, (kind, first, second, count, cards, text, _, _) in enumerate(events):
            at = &self.lines[line]
            at[0] = Line(kind, first, second, count, hop)
            self.texts.append(text)
            if at.kind == SCORED or at.kind == NOTED:
                at.kind, at.second, self.texts[line] = ANNOUNCED, kind, in_words(text)
            if at.kind != ASKED and at.kind != ANSWERED:
                self.pending = line + 1
            if at.kind == LAID:
                self.seen[at.first] = at.second
                for name in cards:
                    self.faces[card], self.homes[card] = faces[name], at.first
                    self.kinds[card] = self.lexicon.kinds[faces[name]]
                    card += 1
                continue
            if at.kind == ANSWERED and text is None:
                self.secrets.append(line)
            if at.kind == SHUFFLED:
                self.hops[hop] = Hop(NO_CARD, at.first, UNSEEN, line)
                hop += 1
            for step in range(at.count):
                self.hops[hop] = Hop(
                    SHUFFLING if at.kind == SHUFFLED else at.first,
                    at.second if at.kind == MOVED else at.first,
                    UNSEEN if cards is None else faces[cards[step]],
                    line,
                )
                hop += 1
        self.lines[self.length] = Line(-1, 0, 0, 0, hop)
        self.sequels = {line: self._sequel(line) for line in self.secrets}

    def _sequel(self, int answer):
        """The next cards to leave a pile that the answering seat sees, up to the next question.

        One that leaves a deck at once counts too, since the seat may have been shown it.
        """
        cdef int seat = self.lines[answer].first, line
        cdef const Line* at
        hops = []
        for line in range(answer, min(answer + LONGEST_SEQUEL, self.length)):
            at = &self.lines[line]
            if at.kind == ASKED and hops:
                break
            if at.kind in (MOVED, SHOWN) and (
                self.seen[at.first] >> seat & 1
                or line == answer + 1 and at.count == 1 and not self.seen[at.first]
            ):
                hops += range(at.hop, at.hop + at.count)
        return hops
