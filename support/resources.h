// The files that ship with gfsim.
#pragma once

#include <string>
#include <string_view>

namespace gfsim {

std::string_view version();

// The folder that holds configs/, traces/ and the providers' sources, laid out as in the checkout.
const std::string& resource_dir();

// `name` itself, unless it is a bare name that is no local file and `folder` ships a file of that name.
std::string local_or_shipped(const std::string& name, std::string_view folder);

}  // namespace gfsim
