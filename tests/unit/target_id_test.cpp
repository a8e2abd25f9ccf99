#include "rules/amdgpu/target_id.h"

#include <doctest/doctest.h>

#include "rules/base/failure.h"

namespace kgen {

TEST_CASE("a target ID is read in any case and order, and written one way") {
  const TargetId id = TargetId::parse("GFX90A:xnack-:SRAMECC+");
  CHECK(id.text() == "gfx90a:sramecc+:xnack-");
  CHECK(id.file_name() == "gfx90a-sramecc+-xnack-");
  CHECK_THROWS_AS(TargetId::parse("gfx90a:xnack"), Failure);
  CHECK_THROWS_AS(TargetId::parse("gfx90a:xnack+:xnack-"), Failure);
}

TEST_CASE("an open feature serves a fixed one, and cannot share its bundle") {
  const TargetId any = TargetId::parse("gfx90a");
  const TargetId off = TargetId::parse("gfx90a:xnack-");
  const TargetId on = TargetId::parse("gfx90a:xnack+");
  CHECK(any.serves(off));
  CHECK_FALSE(off.serves(any));
  CHECK_FALSE(off.serves(on));
  CHECK(any.conflicts_with(off));
  CHECK_FALSE(on.conflicts_with(off));
}

}  // namespace kgen
