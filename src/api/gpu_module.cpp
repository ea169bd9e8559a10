#include "api/gpu_module.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <string>

#include "backend/module.hpp"
#include "base/error.hpp"

namespace tw::api {
namespace {

/// `name` in the folder of the binary that holds this code if it is there; else the bare name, for the loader to find.
std::string module_path(const std::string& name) {
    Dl_info self{};
    if (dladdr(reinterpret_cast<const void*>(&module_path), &self) == 0) return name;
    const std::string_view binary = self.dli_fname;
    const size_t slash = binary.rfind('/');
    if (slash == std::string_view::npos) return name;
    const std::string beside = concat(binary.substr(0, slash + 1), name);
    return access(beside.c_str(), F_OK) == 0 ? beside : name;
}

std::string version_of(const Module& module) {
    return concat(module.major, ".", module.minor, ".", module.patch);
}

}  // namespace

std::shared_ptr<const Device> open_gpu(std::string_view vendor, int index) {
    const std::string path = module_path(concat("libtilewright-", vendor, ".so"));
    // Never closed: handles and the vendor runtime's own threads run its code until the process ends.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) fail(TW_ERR_DEVICE, "the ", vendor, " module is missing or cannot be loaded: ", dlerror());

    const auto* module = static_cast<const Module*>(dlsym(library, kModuleSymbol));
    if (module == nullptr) fail(TW_ERR_DEVICE, path, " is not a tilewright module");
    if (version_of(*module) != version_of(Module{})) {
        fail(TW_ERR_DEVICE, "the module ", path, " is of version ", version_of(*module), " but the library is of ",
             version_of(Module{}));
    }
    return module->open_device(index);
}

}  // namespace tw::api
