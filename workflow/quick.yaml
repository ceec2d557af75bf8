# Every experiment at a small size, to try the pipeline: snakemake --cores all --configfile workflow/quick.yaml
quick: true
folders:
  results: results/quick
  figures: figures/quick

synthetic_data:
  gaussian: {sizes: [500, 2000], replicates: 3, held_out: 500}
  ica: {sizes: [500, 2000], replicates: 3, held_out: 500}
  product_of_experts: {sizes: [2000], replicates: 2, held_out: 500}
  ising: {strengths: [0.25, 0.75], sizes: [1000, 10000], replicates: 3, held_out: 500}
  potts: {strengths: [0.25, 0.5], sizes: [1000, 10000], replicates: 3, held_out: 500}
  rbm: {sizes: [10000], replicates: 2, held_out: 500}

image_patches:
  patches_2x2: {n: 2000, held_out: 1000}
  patches_4x4: null
  patches_8x8: {n: 3000, held_out: 500}
  patches_binary: {n: 3000, held_out: 1000}
  patches_ternary: null

fits:
  gaussian:
    methods: {cd: null, pcd: null, nce: null, dsm: null}
  ica:
    methods: {pcd: null}
  product_of_experts:
    methods: {cd: null, pcd: null, nce: null, dsm: null}
  ising:
    methods: {cd: null}
  potts:
    methods: {rm: null, mpf: null, score_entropy: null, cd: null, pcd: null}
  rbm:
    methods: {rm: null, gsm: null, mpf: null, score_entropy: null, cd: null, pcd: null}
  patches_2x2:
    methods: {cd: null, pcd: null, nce: null, dsm: null}
  patches_4x4: null
  patches_8x8: {max_iter: 40}
  patches_binary:
    methods: {rm: null, mpf: null, score_entropy: null, cd: null, pcd: null, nce: null}
  patches_ternary: null

comparison:
  quadrature_nodes: 25

tuning:
  replicates: 1
  validation: 500

identities: {pairs: 10, locations: [-2, 0, 2], samples: 200}
optima:
  times: [0, 0.1, 0.5]
  samples: 200
  replicates: 6
scale_space:
  pixel_pairs: {bins: 12}
  heavy_tails: {half_width: 15}
  times: [0, 0.1, 1, 10]
  integral_nodes: 32
  shown: {times: [0, 1], spacing: 0.25}
coarse_fitting: {replicates: 40, times: [0, 1, 8], spacing: 0.1, weight_steps: 50}
operators:
  pairs: 2
  denoising: {times: [1], stretches: [0.5, 1, 1.5]}
discrete_theory: {pairs: 5, strengths: [0.2], misfits: [0, 0.2], replicates: 1, times: [0, 0.5, 2]}

noise_robustness:
  exact: {levels: [0.01, 0.1], small_noise: 0.003, spacing: 0.05, quadratic_terms: [-3, 0, 1], peak_positions: [1, 2]}
  synthetic: {experts: [logcosh], n: 1000, replicates: 3}
  patches: {photographs: [camera], size: 2, experts: [logcosh], n: 1000, replicates: 3}
  optima: {samples: 1, starts: 2}
  flips: {grid: [2, 2], couplings: [0.5], chances: [0.01, 0.1]}
smoothness: {sharpness: [1, 8, 64], n: 1000, replicates: 50}
poe_sign: {spacing: 0.5}
poe_3d: {points_shown: 300}
poe_overcomplete: {dimensions: 2, n_experts: 3, sizes: [2000], replicates: 2, random_filters: 200}
model_comparison: {counts: [3], n: 1000, held_out: 1000, max_iter: 50}
lbfgs:
  problems: {ICA: {starts: 2}, 10 experts: {starts: 2}, 80 experts: {starts: 2}}
  n: 500
  evaluations: 40
hyvarinen: {sizes: [500, 2000], replicates: 3}
slide_pictures: {plane_points: 13, line_points: 41}

denoising:
  sigmas: [25]
  patch_size: 4
  patches: 4000
  n_experts: 20
  max_iter: 40
  crop: {size: 48}

contacts:
  families: 2
  sites: 16
  states: 4
  contacts: 8
  founders: 100
  sequences: 250
  mutations: 1

check:
  references: tests/reference/quick
