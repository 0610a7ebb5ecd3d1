# The commands of ./dev that build, install and test the Python wheel. It sources this file.

# A header of each library whose code is compiled in, and which brings no shared library.
compiled_in_headers=(boost/version.hpp CLI/App.hpp fast_float/fast_float.h nlohmann/json.hpp
  utf8cpp/utf8.h)

# Usage: copy_copyright PATH TARGET. From the Debian package with a file whose path ends in PATH.
copy_copyright() {
  local package
  package=$(dpkg-query -S "*/$1" 2>/dev/null | sed -n '1s/[:,].*//p') || true
  cp "/usr/share/doc/$package/copyright" "$2" 2>/dev/null ||
    say "no installed package has the licence of $1: add it if you pass the wheel on"
}

# Usage: add_licences TREE SITE_PACKAGES. Gives an unpacked wheel the licences of what it holds.
add_licences() {
  local folder name
  folder=$(echo "$1"/abut-*.dist-info)/licenses/bundled
  mkdir -p "$folder/common-licenses"
  # auditwheel has put a hash into each name.
  for name in $(ls "$1/abut.libs" | sed -E 's/-[0-9a-f]{8}\././'); do
    copy_copyright "$name" "$folder/${name%%.*}.txt"
  done
  for name in "${compiled_in_headers[@]}"; do
    copy_copyright "include/$name" "$folder/${name%%/*}.txt"
  done
  cp "$2"/nanobind-*.dist-info/licenses/LICENSE "$folder/nanobind.txt"
  sed '/\*\//q' "$2/nanobind/ext/robin_map/include/tsl/robin_map.h" >"$folder/robin_map.txt"
  # A copyright file only refers to the text of a well-known licence.
  for name in $(grep -oh '/usr/share/common-licenses/[[:alnum:].-]*[[:alnum:]]' "$folder"/*.txt); do
    [ ! -f "$name" ] || cp "$name" "$folder/common-licenses"
  done
}

# Makes a plain wheel. It links the libraries of build/release, and so compiles only the bindings.
build_bindings() {
  local work=$build/python
  need "${python_packages[@]}"
  need_open_cascade
  build_program
  compile release --target abut_c abut_robot abut_sim
  python_tools "$work/tools" "${wheel_python_packages[@]}"
  quietly cmake --install "$build/release" --prefix "$work/library"
  local options=(build-dir="$work/bindings" cmake.define.ABUT_USE_INSTALLED=ON
    cmake.define.abut_ROOT="$work/library")
  say "building the wheel"
  rm -rf "$work/plain"
  quietly "$work/tools/bin/pip" wheel --no-deps --no-build-isolation -w "$work/plain" \
    "${options[@]/#/--config-settings=}" "$root"
}

# Sets `wheel`.
build_wheel() {
  local work=$build/python
  build_bindings
  rm -rf "$work/whole" "$root"/dist/abut-*.whl
  # This copies in the shared libraries that it uses, but for Open CASCADE.
  PATH=$work/tools/bin:$PATH quietly auditwheel repair --exclude 'libTK*' \
    -w "$work/whole" "$work"/plain/abut-*.whl
  quietly "$work/tools/bin/wheel" unpack -d "$work/whole" "$work"/whole/abut-*.whl
  add_licences "$work"/whole/abut-*/ "$work"/tools/lib/python3*/site-packages
  mkdir -p "$root/dist"
  quietly "$work/tools/bin/wheel" pack -d "$root/dist" "$work"/whole/abut-*/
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
  install_robots
  install_wheel "$venv" test
  (cd "$root" && env -u PYTHONPATH "$venv/bin/pytest" "$@")
}

bench_robot() {
  install_robots
  install_wheel "$build/python/bench-robot" "" pin==4.1.0
  exec env -u PYTHONPATH OPENBLAS_NUM_THREADS=1 "$build/python/bench-robot/bin/python" \
    "$root/bench/robot/compare.py" "$peers/share" "$@"
}

bench_ifc() {
  install_wheel "$build/python/bench" ifc
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/cad/ifc.py" "$@"
}

bench_python() {
  configure_for_development -DABUT_BUILD_BENCHMARKS=ON -DABUT_PEERS="$peers"
  compile release --target bench_python
  install_wheel "$build/python/bench" "" coal==3.0.3
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/python/main.py" \
    "$build/release" "$@"
}

# Coal needs the newer C++ library of its own environment.
bench_batch() {
  compile release --target bench_batch
  install_wheel "$build/python/bench" ""
  exec env -u PYTHONPATH LD_PRELOAD="$peers/lib/libstdc++.so.6" "$build/python/bench/bin/python" \
    "$root/bench/convex/batch.py" "$build/release" "$@"
}

bench_overlap() {
  need libcgal-demo
  configure_for_development -DABUT_BUILD_BENCHMARKS=ON -DABUT_PEERS="$peers"
  install_wheel "$build/python/bench" "" manifold3d==4.0.0 meshlib==3.1.4.297
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/overlap/against_peers.py" \
    "$build/release/cgal/data/meshes" "$@"
}

bench_field() {
  need libcgal-demo libusb-1.0-0
  configure_for_development
  install_wheel "$build/python/bench-field" "" fcpw==1.2.0 ipctk==1.6.1 libigl==2.6.3 \
    meshlib==3.1.4.297 open3d-cpu==0.20.0 trueform==0.10.7
  exec env -u PYTHONPATH "$build/python/bench-field/bin/python" -B "$root/bench/field/fields.py" \
    "$build/release/cgal/data/meshes" "$@"
}

bench_plane() {
  install_wheel "$build/python/bench" "" shapely scipy
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/plane/curves.py"
}

bench_wide() {
  need occt-misc
  compile release --target abut_cli
  install_wheel "$build/python/bench" ""
  exec env -u PYTHONPATH "$build/python/bench/bin/python" "$root/bench/wide/tables.py" \
    "$build/release" "$peers" "$@"
}
