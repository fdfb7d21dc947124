#pragma once

#include <set>
#include <string>
#include <vector>

namespace gfsim::rtl {

struct SourceFile {
  std::string name, text;  // the name has no folder
};

using NameSet = std::set<std::string, std::less<>>;

// What a module can be given. The top offers more, and connects these.
struct ModuleHeader {
  NameSet parameters;
  NameSet names;  // every identifier up to the end of the port list
};

// An Error if the file defines no such module.
ModuleHeader header_of(const SourceFile& file, std::string_view module);

// The identifiers outside comments, in order, with the stems of included files.
std::vector<std::string_view> names_in(const SourceFile& file);

}  // namespace gfsim::rtl
