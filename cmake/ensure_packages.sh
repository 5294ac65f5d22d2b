# shellcheck shell=bash
# Sourced by the run scripts, to install what the machine lacks. All output goes to standard error.

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# ensure_packages DEB...: installs those that are missing. Says why and fails if it cannot.
ensure_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "Cannot install ${missing[*]}: this system has no apt." >&2
    return 1
  fi
  if ((EUID != 0)); then
    # Without a terminal, sudo must not wait for a password.
    if [[ -t 0 ]]; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
  fi
  echo "Installing ${missing[*]} with apt." >&2
  "${apt[@]}" update >&2 || true # One broken source need not stop the install.
  "${apt[@]}" -o DPkg::Lock::Timeout=120 install --no-install-recommends "${missing[@]}" >&2 && return
  echo "Could not install ${missing[*]}." >&2
  return 1
}

cmake_finds() {
  local probe status=0
  probe=$(mktemp -d)
  printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(probe CXX)' \
    "find_package($1 REQUIRED CONFIG)" >"$probe/CMakeLists.txt"
  cmake -S "$probe" -B "$probe/build" &>/dev/null || status=1
  rm -rf "$probe"
  return $status
}

# ensure_library CMAKE_PACKAGE DEB [OTHERWISE]: leaves a copy from any source alone, else tries apt.
# It never fails, but says what follows: by default, that dependencies.cmake fetches the library.
ensure_library() {
  is_installed "$2" || cmake_finds "$1" || ensure_packages "$2" ||
    echo "${3:-CMake will fetch $1 when it is needed.}" >&2
}

# Installs CMake and a compiler if the machine has none.
ensure_toolchain() {
  command -v cmake >/dev/null || ensure_packages cmake make || return
  command -v "${CXX:-c++}" >/dev/null || ensure_packages g++ make
}

# ensure_conda FOLDER SPEC...: installs programs from conda-forge in FOLDER/bin, unless an earlier
# call has. Says why and fails if it cannot.
ensure_conda() {
  local folder=$1
  shift
  [[ ! -e $folder/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Cannot install $*: this needs micromamba, which is not on the PATH." >&2
    return 1
  fi
  echo "Installing $* from conda-forge in $folder." >&2
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
    "$@" >&2 && touch "$folder/complete"
}

# Puts conda-forge's em++ and Node on the PATH, from ./conda, and sets emscripten_flags.
ensure_emscripten() {
  # The Binaryen that comes with this Emscripten is too old for its own -O2.
  ensure_conda "$PWD/conda/emscripten" emscripten=4.0.9 &&
    ensure_conda "$PWD/conda/binaryen" binaryen=121 || return
  export PATH=$PWD/conda/emscripten/bin:$PATH EM_BINARYEN_ROOT=$PWD/conda/binaryen
  # The package holds a C library built with assertions. Any other takes minutes to build.
  # shellcheck disable=SC2034
  emscripten_flags=(-sASSERTIONS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -Wno-version-check)
}
