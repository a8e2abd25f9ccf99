// Finds, in the preprocessed text of a project's headers, what a precompiled header may not save
// and a witness may not show. Each text is the reason against one, or "".
#pragma once

#include "generator/pch/preprocessed.h"

namespace kgen {

// Any pragma but those that end with their statement, or that the witness probes.
std::string unsaved_pragma(const Preprocessed& text);
// The source's own <cassert> is read again after a precompiled header, and would see the change.
std::string changed_assert(const Preprocessed& text);
// The witness cannot call a lambda that only a source would, and so would miss its deferred errors.
std::string escaping_lambda(const Preprocessed& text);

// Clang forgets which private fields are unused, and a source may hold the rest of their class.
// These are the names of the classes that may have one, of their friends and aliases, and of the
// macros that spell any of those.
std::set<std::string> names_with_private_access(const Preprocessed& text);
// Whether a source, beyond the precompiled `headers`, may define a member or a friend by such a
// name.
bool may_complete_class(const Preprocessed& source, const std::set<std::string>& headers,
                        std::set<std::string> names);

}  // namespace kgen
