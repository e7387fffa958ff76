# The conda way to set the course up, instead of `python start.py`. From this folder:
#
#     conda env create -f environment.yml
#     conda activate cogwork
#     cogwork lab
name: cogwork
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  # As in pyproject.toml; a test keeps the two in step.
  - alembic>=1.10
  - beautifulsoup4>=4.14
  - control>=0.10.1
  - filelock>=3.13
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_core>=5.7
  - jupyter_server>=2.14
  - jupyterlab>=4.2,<5
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - nbclient>=0.10
  - nbconvert-core>=7.16
  - nbformat>=5.10
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0
  - pillow>=10
  - pint>=0.24.4
  - psutil>=5.9.4
  - pygments>=2.17
  - python-dateutil>=2.8.2
  - python-tzdata>=2024.1
  - pyyaml>=6
  - pyzmq>=25
  - rich>=13
  - scipy>=1.13
  - sympy==1.14.*
  - sqlalchemy>=2
  - tornado>=6.4.1
  - traitlets>=5.10
  - typer>=0.16
  - llvmlite>=0.44
  - numba>=0.61
  - hypothesis>=6.100
  - nbval>=0.11,<0.12
  - pytest>=8
  - pytest-xdist>=3.5
  # SymPy's own bound, which its conda package leaves out; without it pip would replace mpmath.
  - mpmath<1.4
  # pip finds every requirement met, and adds only Cogwork itself.
  - pip
  - pip:
      - -e .
