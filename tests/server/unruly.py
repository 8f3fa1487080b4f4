"""Games for the server to load. Tests never import this file, so its rules run nowhere else."""

import os
import time

import facedown

HOARD = []


@facedown.game(seats=2, options={"fault": "", "chatter": 0})
def dare(table, fault, chatter):
    """Each seat plays a card in secret, and the higher wins. Seat 1's move sets off the fault."""
    deck = table.pile("deck", ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(2)]
    for _ in range(chatter):
        table.announce("x" * 1000)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, 2)
    if fault == "slow":
        time.sleep(0.0005)
    chosen = []
    for seat in range(2):
        chosen.append((yield table.ask(seat, hands[seat], secret=True)))
    misbehave(fault, chosen[0])
    return [float(chosen[0] > chosen[1]) + 0.25, float(chosen[1] > chosen[0])]


def misbehave(fault, card):
    if fault == "raise":
        raise KeyError(card)
    if fault == "exit":
        raise SystemExit(card)
    if fault == "interrupt":
        raise KeyboardInterrupt(card)
    if fault == "die":
        os._exit(3)
    if fault == "sleep":
        time.sleep(600)
    if fault == "native loop":
        sum(range(3 * 10**10))
    while fault == "eat" and len(HOARD) < 40:
        HOARD.append(bytes(64 << 20))
    give_up = time.monotonic() + 600
    while fault == "loop" and time.monotonic() < give_up:
        pass
