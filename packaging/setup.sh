# Shared by `run` and `test`, which set $root and call `prepare run` or `prepare test`.
# shellcheck shell=sh disable=SC2154

venv=$root/.venv

QT_PACKAGES="fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libfreetype6 libgl1 libglib2.0-0
    libx11-6 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1
    libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0 libxkbcommon0"
SCANNER_PACKAGES="gcc libc6-dev libsane-dev"
TEST_PACKAGES="xauth xvfb"

say() { printf 'crease: %s\n' "$*" >&2; }
fail() { say "$*"; exit 2; }

# First choice is one for which pyproject.toml installs ai-edge-litert, which runs the hand model.
find_python() {
    for wanted in '(3, 11) <= sys.version_info < (3, 15)' '(3, 11) <= sys.version_info'; do
        for candidate in python3 python3.14 python3.13 python3.12 python3.11 python python3.15; do
            if "$candidate" -c "import sys; sys.exit(not $wanted)" 2>/dev/null; then
                "$candidate" -c 'import sys; print(sys._base_executable)'
                return
            fi
        done
    done
    fail "Python 3.11 or later is needed. Install it and start again."
}

# Debian ships venv and the headers apart from Python itself.
missing_python_packages() {
    "$python" - <<'PYTHON'
import importlib.util, pathlib, sys, sysconfig
name = "python%d.%d" % sys.version_info[:2]
if not importlib.util.find_spec("ensurepip"):
    print(name + "-venv")
if not pathlib.Path(sysconfig.get_path("include"), "Python.h").exists():
    print(name + "-dev")
PYTHON
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_system_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu. Install these with your package manager if they are missing:"
        say "  the window: EGL, OpenGL, fontconfig, D-Bus, xkbcommon-x11 and xcb-util with its cursor,"
        say "    image, keysyms, renderutil and wm parts (Linux only)"
        say "  scanning: SANE and its headers (sane-backends), a C compiler and Python's headers"
        [ "$1" = run ] || say "  the tests: Xvfb, xvfb-run and xauth (Linux only)"
        return
    fi
    wanted="$QT_PACKAGES $SCANNER_PACKAGES $(missing_python_packages)"
    [ "$1" = run ] || wanted="$wanted $TEST_PACKAGES"
    # Provided names count too: newer releases renamed some libraries.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed' | tr ',\n' '  ')
    absent=
    for package in $wanted; do
        case $installed in *" $package "*) ;; *) absent="$absent $package" ;; esac
    done
    [ -n "$absent" ] || return 0
    say "Installing system packages:$absent"
    as_root apt-get update -qq || true # one dead source must not stop the others
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $absent ||
        say "That failed; going on without them. As root, run: apt-get install$absent"
}

pip_install() {
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@")
}

build_environment() {
    python=$(find_python)
    install_system_packages "$1"
    say "Setting up the Python environment in $venv. This takes a minute or two, once."
    if ! has_stamp built "$recipe" || [ ! -x "$venv/bin/python" ]; then
        "$python" -m venv --clear "$venv" || fail "Python's venv module is needed. Install it and start again."
        stamp built "$recipe"
    fi
    if [ "$1" = run ]; then project=.; else project='.[test]'; fi
    pip_install --editable "$project" ||
        fail "The Python packages could not be installed. Check the messages above and the network."
    pip_install --editable '.[scanner]' ||
        say "python-sane could not be built, so scanning is off; photos work." \
            "Install SANE's headers and a C compiler, delete $venv and start again."
    stamp run "$recipe"
    stamp "$1" "$recipe"
}

stamp() { printf '%s\n' "$2" >"$venv/stamp-$1"; }
has_stamp() { [ -f "$venv/stamp-$1" ] && [ "$(cat "$venv/stamp-$1")" = "$2" ]; }
is_ready() { has_stamp "$1" "$recipe" && [ -x "$venv/bin/python" ] && [ -x "$venv/bin/crease" ]; }

# Standard input and output belong to the program, so set-up keeps off both.
prepare() {
    recipe="$root $(cksum <"$root/pyproject.toml")"
    if ! is_ready "$1"; then
        {
            if command -v flock >/dev/null; then flock 9; fi # two first starts must not build at once
            is_ready "$1" || build_environment "$1" 9<&-
        } 9<"$root/packaging/setup.sh"
    fi
    # A folder named by CREASE_MODELS is the user's own. `run` tries once, so a failure slows no later start.
    data_home=${XDG_DATA_HOME:-${HOME:-}}
    if [ -z "${CREASE_MODELS:-}" ] && { [ "$1" = test ] || ! has_stamp models "$data_home"; }; then
        "$venv/bin/python" "$root/packaging/fetch_models.py" ||
            say "The hand model could not be fetched. Crease works without it; 'crease model get' adds it."
        stamp models "$data_home"
    fi
} </dev/null >&2
