"""Quick paired matches of the learned policy, to show how training goes."""

from facedown.authoring.learning.agent cimport Agent
from facedown.authoring.rules.policy cimport ask_policy
from facedown.engine.rng cimport Rng, draw
from facedown.training.authored.rehearsal cimport Rehearsal, rehearse

from time import monotonic

from facedown.training.authored import tuning


def gauge(model, setup, policy, Rng seed, double seconds, int deals):
    """Each deal's `result_of`. The rival is the policy, or chance if that is None."""
    cdef Agent agent = Agent(model, setup)
    cdef double stop = monotonic() + seconds
    results = []
    while not results or len(results) < deals and monotonic() < stop:
        deal = draw(&seed)
        results.append(result_of(setup, [play(agent, policy, deal, odd) for odd in range(2)]))
    return results


def result_of(setup, both):
    """From a deal's final scores, with our bot on the even sides and then on the odd ones.

    It is the share of its rivals that our bot was ahead of. If the goal is the score, it is our
    bot's mean score and the rival's.
    """
    if setup.plays_for_score:
        sides = range(setup.side_count)
        return tuple([
            sum([both[(side + theirs) % 2][side] for side in sides]) / <double>len(sides)
            for theirs in range(2)
        ])
    leads = [
        (scores[ours] - scores[theirs]) * (-1 if setup.lowest_wins else 1)
        for odd, scores in enumerate(both)
        for ours in range(odd, setup.side_count, 2)
        for theirs in range(1 - odd, setup.side_count, 2)
    ]
    return sum([(lead > 0) + (lead == 0) / 2.0 for lead in leads]) / len(leads)


cdef play(Agent agent, policy, Rng seed, int parity):
    cdef Rehearsal run = rehearse(agent, seed, [])
    while run.rounds < tuning.LONGEST_MATCH and run.begin():
        while run.asks():
            if agent.read_moves(run) == 1:
                run.play(agent.moves[0])
            elif agent.scene.sides[run.question.seat] % 2 == parity:
                if not agent.look_up(run):
                    agent.consider(run)
                run.play(agent.moves[agent.draw(draw(&seed), 0)])
            elif policy is None:
                run.play(agent.moves[draw(&seed) % len(agent.moves)])
            else:
                run.play(ask_policy(policy, run))
    run.close()
    return run.scores or run.totals
