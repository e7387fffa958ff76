name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # Ubuntu's chromium is a snap; Debian's is an ordinary package. .ci/run installs it, with
    # Firefox and Node.js.
    container:
      image: debian:12
      # Docker's default seccomp filter, AppArmor profile and masked /proc each stop bubblewrap.
      options: --init --shm-size=1g --privileged
    steps:
      # This setting of an Ubuntu host holds inside its containers too.
      - name: Let bubblewrap make user namespaces
        run: |
          setting=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
          if [ -e "$setting" ]; then echo 0 >"$setting"; fi
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -q
          apt-get install -qy --no-install-recommends ca-certificates git
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  start:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python start.py test
