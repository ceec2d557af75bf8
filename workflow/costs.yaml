# Rough CPU seconds of the long jobs under the default config, from results/benchmarks/.
# They only order the queue, longest chain first. The first pattern that matches counts.
tuning: 420
fits/patches_8x8/*: 90
denoising: 90
noise_robustness: 80
lbfgs: 60
contacts: 50
fits/ica/*cd: 40
fits/product_of_experts/*cd: 40
hyvarinen: 30
check_pictures: 30
fits/patches_4x4/nce: 25
fits/*/*cd: 15
poe_overcomplete: 15
contest: 10
comparison: 10
