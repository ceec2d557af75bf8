# Rough CPU seconds of the long jobs under the default config, from results/benchmarks/.
# They only order the queue, longest chain first. The first pattern that matches counts.
tuning: 600
fits/patches_8x8/*: 80
noise_robustness: 80
denoising: 75
lbfgs: 50
poe_overcomplete: 40
hyvarinen: 40
contacts: 40
check_pictures: 30
fits/*/*cd: 15
contest: 10
