// The .deb and the tarball, unpacked outside the checkout.
#include "tests/support/workspace.h"

namespace kgen::test {

TEST_CASE("each package holds a kgen that builds the example which it ships") {
  const Workspace space;
  space.must({"cpack", "--config", binary_dir() + "/CPackConfig.cmake", "-B", space.path()});
  space.must(
      {"sh", "-ec",
       "dpkg -x kgen_*.deb deb; mkdir tar; tar xf kgen-*.tar.gz -C tar --strip-components=1"});
  const std::string control = space.must({"sh", "-c", "dpkg --field kgen_*.deb"});
  CHECK_HAS(control, "Maintainer: The kgen authors\n");
  CHECK_HAS(control, "Depends: ninja-build");
  CHECK_HAS(control, "Recommends: clang-19, lld-19");

  for (const std::string prefix : {"deb/usr", "tar"}) {
    for (const char* file : {"man/man1/kgen.1", "bash-completion/completions/kgen",
                             "zsh/site-functions/_kgen", "fish/vendor_completions.d/kgen.fish",
                             "doc/kgen/docs/tutorial.md", "doc/kgen/copyright"}) {
      CHECK(!space.read(prefix + "/share/" + file).empty());
    }
    CHECK(space.must({prefix + "/bin/kgen-ninja", "--version"}) ==
          space.must({"ninja", "--version"}));
    const std::string out = prefix + "-out";
    space.must({space.path(prefix + "/bin/kgen"), prefix + "/share/doc/kgen/projects/freestanding",
                "-B", out, "--arch=gfx90a"});
    space.build({"-C", out});
    CHECK(space.kernels(out + "/gfx90a/blit.hsaco").size() >= 2);
    CHECK_LACKS(space.read(out + "/build.ninja"), binary_dir());
  }
}

}  // namespace kgen::test
