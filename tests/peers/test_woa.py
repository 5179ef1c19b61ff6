"""woa's search against its own halves, random search and Optuna, at 60 trials. It prints baleen-tuning(7)'s tables."""

from statistics import median

from optuna.samplers import GPSampler, TPESampler
from search_functions import DEVELOPMENT, HELD_OUT, optuna_best, our_best

SEEDS = range(10)
GP_SEEDS = range(3)  # a search by GPSampler takes from 4 to 30 seconds


def print_row(name, columns, ours, theirs):
    """The median of each column, and the seeds on which ours beat theirs."""
    won = sum(a < b for a, b in zip(ours, theirs, strict=True))
    print(name, *(f"{median(losses):.3g}" for losses in columns), won, sep="\t", flush=True)


def test_the_default_beats_random_search_on_all_functions_and_tpe_on_most():
    methods = "random", "paper", "moves", "gp", "whale"
    print("function", *methods, "tpe", "seeds_won", sep="\t")
    for functions in DEVELOPMENT, HELD_OUT:
        wins = 0
        for function in functions:
            ours = {method: [our_best(method, function, seed) for seed in SEEDS] for method in methods}
            tpe = [optuna_best(TPESampler, function, seed) for seed in SEEDS]
            print_row(function.name, [*ours.values(), tpe], ours["whale"], tpe)
            assert median(ours["whale"]) < median(ours["random"])
            wins += median(ours["whale"]) < median(tpe)
        assert wins > len(functions) / 2


def test_both_gaussian_processes_beat_random_search_on_most():
    print("function", "whale", "GPSampler", "seeds_won", sep="\t")
    functions, wins = DEVELOPMENT + HELD_OUT, 0
    for function in functions:
        ours, random = ([our_best(method, function, seed) for seed in GP_SEEDS] for method in ("whale", "random"))
        theirs = [optuna_best(GPSampler, function, seed) for seed in GP_SEEDS]
        print_row(function.name, [ours, theirs], ours, theirs)
        wins += max(median(ours), median(theirs)) < median(random)
    assert wins > len(functions) / 2
