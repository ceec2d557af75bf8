# From the top of the checkout: conda env create -f environment.yml && conda activate scorematch
name: scorematch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # The same pins as `make`. Snakemake is not on conda-forge.
  - pip:
      - -r requirements.txt
      - -e .
