# Gets Debian packages for ./dev, which sources this file and sets `build` and `say`.
# With root or sudo they are installed. Without, they are unpacked into build/debian.

unpacked=$build/debian
sysroot=$unpacked/root

# apt-get with its lists and downloads in a folder of ours, which needs no rights.
private_apt() {
  local folder=$1
  shift
  mkdir -p "$folder/lists/partial" "$folder/archives/partial"
  apt-get -qq -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder" -o Debug::NoLocking=1 \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

has_package() {
  grep -qsxF "$1" "$unpacked/packages" ||
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

use_unpacked() {
  local libraries=("$sysroot"/usr/lib/*-linux-gnu)
  export PATH=$sysroot/usr/bin:$PATH CMAKE_PREFIX_PATH=$sysroot/usr CC=gcc CXX=g++
  export LD_LIBRARY_PATH=${libraries[0]}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export CFLAGS="--sysroot='$sysroot'" CXXFLAGS="--sysroot='$sysroot'"
  export LDFLAGS="-Wl,--disable-new-dtags,-rpath,'${libraries[0]}'"
}

# Makes the tree whole: what the system has is linked in, and absolute paths are pointed inside.
complete_sysroot() {
  local folder link
  for folder in /usr/include /usr/lib/*-linux-gnu /usr/lib/gcc /usr/lib64; do
    cp -rsn "$folder" "$sysroot$(dirname "$folder")" 2>/dev/null || true
  done
  find "$sysroot" -xtype l -lname '/*' | while read -r link; do
    [ ! -e "$sysroot$(readlink "$link")" ] || ln -sfn "$sysroot$(readlink "$link")" "$link"
  done
  find "$sysroot/usr/lib" -type f -name '*.cmake' -newercc "$unpacked/started" \
    -exec sed -i -E "s|([\";:])/usr/lib/|\1$sysroot/usr/lib/|g" {} +
}

unpack_packages() {
  say "without root, unpacking Debian packages into $unpacked: $*"
  # What was configured until now knows nothing of this tree.
  [ -d "$unpacked" ] || rm -f "$build"/*/{CMakeCache.txt,build.ninja}
  mkdir -p "$sysroot"/usr/{lib,lib64,bin}
  local folder archive
  for folder in lib lib64 bin; do ln -sfn "usr/$folder" "$sysroot/$folder"; done
  touch "$unpacked/started"
  private_apt "$unpacked" update
  private_apt "$unpacked" install -y --download-only --no-install-recommends "$@"
  for archive in "$unpacked"/archives/*.deb; do
    # The C library must stay the one that matches the system's loader.
    [[ -e $archive.unpacked || $archive == */libc6_* ]] && continue
    dpkg-deb --fsys-tarfile "$archive" | tar -x --keep-directory-symlink -C "$sysroot"
    touch "$archive.unpacked"
  done
  complete_sysroot
  printf '%s\n' "$@" >>"$unpacked/packages"
  use_unpacked
}

need() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "this system has no apt. If the build fails, install its equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do has_package "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0

  if [ "$(id -u)" -ne 0 ]; then
    as_root=(sudo)
    if [ -d "$unpacked" ] || ! command -v sudo >/dev/null ||
      ! sudo -p "dev: sudo password, to install ${missing[*]}: " true; then
      unpack_packages "${missing[@]}" >&2
      return
    fi
  fi
  say "installing Debian packages: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

[ ! -f "$unpacked/packages" ] || use_unpacked
