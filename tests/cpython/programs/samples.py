"""What the programs that hold random values share."""

import json
import os
import random


def derived(base, **members):
    return type("Sub", (base,), members)


def text(rng, alphabet="ab '\"\\é\n😀"):
    return "".join(rng.choices(alphabet, k=rng.randrange(5)))


def namesake(original, base=object):
    """A class that has the original's names, and so does its __repr__."""
    scope = {"__name__": original.__module__, "base": base}
    exec(f"class {original.__name__}(base):\n def __repr__(self): return 'mine'", scope)
    made = scope[original.__name__]
    made.__name__ = f"{original.__module__}.{original.__name__}"
    return made()


def seeded(groups):
    seed = os.environ.get("SEED", 1)
    return {group.__name__: group(random.Random(f"{seed} {group.__name__}")) for group in groups}


def report(groups, shown, impostors, paths):
    """`repr` changes a path, so it is asked of each value's twin."""
    oracle = {
        "groups": {name: list(map(shown, twins)) for name, twins in seeded(groups).items()},
        "identities": list(map(object.__repr__, impostors)),
        "paths": paths,
        "header": object.__basicsize__,
    }
    with open("oracle.json", "w") as file:
        json.dump(oracle, file)
