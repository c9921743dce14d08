# Also train on randomly perturbed copies of each scan.
_target_: bench_methods.perturbations.perturb
copies: 4
zoom: 1.4  # between 1/1.4 and 1.4; 1 turns it off, as for gamma and gain
gamma: 1.4
gain: 1.25
outline: 2.0  # pixels by which the outline may wander
mirror: true  # swap left and right in half of the copies
