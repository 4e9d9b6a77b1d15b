"""Makes a copy of a rig that has nothing in common with it but its shape."""

import numpy as np
from scipy.spatial.transform import Rotation

from glb import matrix_of


def scrambled(model, seed=0):
    """Gives every joint a meaningless name and a random frame, and drops roles and clips. No vertex moves."""
    random, before = np.random.default_rng(seed), model.world()
    joints = {n for skin in model.json["skins"] for n in skin["joints"]}
    after = before.copy()
    for n, number in zip(sorted(joints), random.permutation(len(joints))):
        after[n] = before[n] @ matrix_of(rotation=Rotation.random(random_state=random).as_quat())
        model.nodes[n].update(name=f"j{number}", extras={})
    order = [n for root in model.roots for n in model.below(root)]
    model.set_world({n: after[n] for n in order if n in joints or model.parent(n) in joints})
    for index, skin in enumerate(model.json["skins"]):
        own = skin["joints"]
        model.set_inverse_binds(np.linalg.inv(after[own]) @ before[own] @ model.inverse_binds(index), index)
    model.json.pop("animations", None)
    model.json.pop("extras", None)
    return model
