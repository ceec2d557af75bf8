# Rough CPU seconds of the long jobs under the default config, from results/benchmarks/.
# They only order the queue, longest chain first. The first pattern that matches counts.
fits/patches_8x8/*: 100
contest: 100
denoising: 60
contacts: 40
noise_robustness: 60
check_pictures: 20
