# The commands of ./dev that build, install and test the Python wheel. It sources this file.

# Sets `wheel`. It links the libraries of build/release, and so compiles only the bindings.
build_wheel() {
  local work=$build/python
  need "${python_packages[@]}"
  build_program
  compile release --target abut_c abut_sim
  python_tools "$work/tools" "${wheel_python_packages[@]}"
  quietly cmake --install "$build/release" --prefix "$work/library"
  local options=(build-dir="$work/bindings" cmake.define.ABUT_USE_INSTALLED=ON
    cmake.define.abut_ROOT="$work/library")
  if command -v ccache >/dev/null; then options+=(cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  say "building the wheel"
  rm -rf "$work/plain" "$root"/dist/abut-*.whl
  quietly "$work/tools/bin/pip" wheel --no-deps --no-build-isolation -w "$work/plain" \
    "${options[@]/#/--config-settings=}" "$root"
  # This copies in the shared libraries that it uses.
  PATH=$work/tools/bin:$PATH quietly auditwheel repair -w "$root/dist" "$work"/plain/abut-*.whl
  wheel=$(echo "$root"/dist/abut-*.whl)
}

# Usage: install_wheel VENV EXTRAS [PACKAGE...]
install_wheel() {
  build_wheel
  say "installing into $1: abut${2:+[$2]} ${*:3}"
  [ -x "$1/bin/pip" ] || quietly python3 -m venv "$1"
  quietly "$1/bin/pip" uninstall -y abut
  quietly "$1/bin/pip" install --no-compile "$wheel${2:+[$2]}" "${@:3}"
}

# The environment is new and outside the checkout, unless ABUT_VENV names one to keep.
test_wheel() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  local venv=${ABUT_VENV:-$scratch/venv}
  need "${browser_packages[@]}"
  install_wheel "$venv" test
  (cd "$root" && env -u PYTHONPATH "$venv/bin/pytest" "$@")
}

bench_python() {
  configure_for_development -DABUT_BUILD_BENCHMARKS=ON -DABUT_PEERS="$peers"
  compile release --target bench_python
  install_wheel "$build/python/bench" "" coal==3.0.3
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/python/main.py" \
    "$build/release" "$@"
}
