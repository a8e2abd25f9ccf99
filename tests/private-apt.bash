# Sourced by the scripts that fetch Debian packages without installing them. A source list of
# their own leaves the system's apt configuration alone.

# use_private_apt WORK deb|deb-src [RELEASE]; by default this machine's release.
use_private_apt() {
  local work=$1 type=$2 mirror release
  # shellcheck disable=SC2016
  read -r mirror release < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' \
    'Origin: Debian' 'Label: Debian') || true
  chmod 755 "$work"
  mkdir -p "$work/lists/partial" "$work/archives/partial"
  echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "${mirror:?apt knows no Debian mirror; run apt-get update} ${3:-$release} main" \
    >"$work/sources.list"
  private_apt_options=(-qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts=-
    -oDir::State::Lists="$work/lists" -oDir::State::status=/dev/null
    -oDir::Cache::archives="$work/archives" -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache=
    -oDebug::NoLocking=1 -oAPT::Sandbox::User="$(id -un)")
  private_apt update
}

private_apt() { apt-get "${private_apt_options[@]}" "$@"; }
