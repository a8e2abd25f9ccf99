// The look-up functions that an embedded table carries, as C that is also C++.
#pragma once

#include <string_view>

namespace kgen {

// `@` stands for the table's prefix and `$` for the linkage of its public functions.
inline constexpr std::string_view embed_lookup_code = R"c(
static inline const char* kgen_@_bare_name(const @_file* file) {
  const char* slash = strrchr(file->name, '/');
  return slash ? slash + 1 : file->name;
}

$const @_file* @_find(const char* name) {
  const @_file* found = NULL;
  int matches = 0;
  if (!name) return NULL;
  for (const @_file* file = @_files; file->name; ++file) {
    if (strcmp(file->name, name) == 0) return file;
    if (strcmp(kgen_@_bare_name(file), name) == 0) {
      found = file;
      ++matches;
    }
  }
  return matches == 1 ? found : NULL;
}

/* Whether two parts of target IDs, each ending at a colon or with its text, are equal. */
static inline int kgen_@_same_part(const char* left, const char* right) {
  const size_t length = strcspn(left, ":");
  return length == strcspn(right, ":") && strncmp(left, right, length) == 0;
}

/* 0 when code for `id` does not run on `device`; otherwise higher for a closer fit. */
static inline int kgen_@_fit(const char* id, const char* device) {
  int fit = kgen_@_same_part(id, device) ? 1000 : 0;
  for (size_t row = 0; !fit && kgen_@_generics[row][0][0]; ++row) {
    fit = kgen_@_same_part(kgen_@_generics[row][0], device) &&
          kgen_@_same_part(kgen_@_generics[row][1], id);
  }
  for (const char* needed = strchr(id, ':'); fit && needed; needed = strchr(needed + 1, ':')) {
    const char* given = strchr(device, ':');
    while (given && !kgen_@_same_part(given + 1, needed + 1)) given = strchr(given + 1, ':');
    fit = given ? fit + 1 : 0;
  }
  return fit;
}

$const @_file* @_find_for_device(const char* device, const char* only) {
  const char* const triple = "amdgcn-amd-amdhsa--";
  const @_file* best = NULL;
  int best_fit = 0;
  if (!device) return NULL;
  if (strncmp(device, triple, strlen(triple)) == 0) device += strlen(triple);
  for (const @_file* file = @_files; file->name; ++file) {
    const int wanted =
        !only || strcmp(file->target, only) == 0 || strcmp(kgen_@_bare_name(file), only) == 0;
    const int fit = wanted && file->target_id[0] ? kgen_@_fit(file->target_id, device) : 0;
    if (fit > best_fit) {
      best = file;
      best_fit = fit;
    }
  }
  return best;
}
)c";

}  // namespace kgen
