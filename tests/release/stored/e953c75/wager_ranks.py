"""A module beside the rules, which their digest covers."""

RANKS = "23456"


def rank(card):
    return RANKS.index(card[1])
