# Would the course work with its pins renewed today? This changes nothing in the repository.
name: Newest versions

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - name: Install bubblewrap, and let it make user namespaces
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Renew the pins
        run: |
          python -m pip install uv
          bash .ci/pin
          git diff --unified=0
      - run: python start.py test
      - run: python start.py release --check
      - run: python start.py book
      - name: Stop if the exercises cannot be answered in the page
        run: test -f book/_live/main.js
