#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It needs an Ubuntu or Debian image.
set -euo pipefail
umask 022
autograder=${COGWORK_AUTOGRADER:-/autograder}
prefix=${COGWORK_PREFIX:-/opt/cogwork} # Outside /autograder, which students' code may not enter.
pins=$autograder/source/cogwork/constraints.txt
system=/usr/bin/python3

if ! "$system" -c 'import ensurepip' 2>/dev/null; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
        ca-certificates python3 python3-venv
fi

installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
"$system" -m venv "$installer"
"$installer/bin/pip" install --quiet --no-cache-dir --constraint "$pins" uv
uv=$installer/bin/uv
export UV_NO_CACHE=1 UV_SYSTEM_CERTS=1 UV_PYTHON_INSTALL_DIR=$prefix/python

if "$system" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    "$uv" venv --clear --python "$system" "$prefix/venv"
else
    # Ubuntu 22.04 has Python 3.10, and of 3.11 only a release candidate, so uv fetches one.
    "$uv" venv --clear --managed-python --python 3.11 "$prefix/venv"
fi
python=$prefix/venv/bin/python
"$uv" pip install --python "$python" --only-binary :all: --compile-bytecode \
    --constraints "$pins" --requirements "$autograder/source/requirements.txt"

packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$autograder/source/cogwork" "$packages"
"$python" -m compileall -q "$packages/cogwork"
chmod -R u=rwX,go=rX "$prefix"

# A fault should stop the build, and not wait for the first student.
"$python" -I -c 'import cogwork.course.gradescope.autograder, cogwork.course.grading.run.worker'
