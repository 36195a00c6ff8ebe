# conda env create -f environment.yml && conda activate rummisim
name: rummisim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - cloudpickle>=3
  - filelock>=3.13
  - lazy-loader>=0.4
  - matplotlib-base>=3.8
  - numba>=0.61
  - numpy>=1.26
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - platformdirs>=4
  - psutil>=5.9
  - pyarrow>=16
  - scipy>=1.11
  - tqdm>=4.66
  - webencodings>=0.5
  # Clusters, notebooks and tests
  - distributed>=2024.1
  - python-duckdb>=1
  - ipywidgets>=7.7
  - jupyterlab>=4
  - nbclient
  - pytest>=8
  # pip installs rummisim itself, from this folder, and two more packages that the tests use.
  - pip
  - pip:
      - --editable .
      - import-linter>=2.1
      - pettingzoo>=1.24
