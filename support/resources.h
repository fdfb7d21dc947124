// The files that ship with gfsim.
#pragma once

#include <string>
#include <string_view>

namespace gfsim {

std::string_view version();

// The folder that holds configs/, traces/ and the providers' sources, laid out as in the checkout.
const std::string& resource_dir();
// For a package that knows where it has put that folder. It counts until the first call of `resource_dir`.
void set_resource_dir(std::string folder);

// `name` itself, unless it is a bare name that is no local file and `folder` ships a file of that name.
std::string local_or_shipped(const std::string& name, std::string_view folder);

}  // namespace gfsim
