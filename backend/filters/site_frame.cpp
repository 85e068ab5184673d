#include "filters/site_frame.hpp"

#include "filters/locations.hpp"

#include <algorithm>

namespace rankdbg::filters {

// GCC leaves the bounds of a region's arrays in the host's frame, which may be another thread's. The region's
// one argument points into that frame, always at the same distance from its base. A task's argument is a
// copy.
Term SiteFrame::baseOfHost(const symbols::Activation& region, const symbols::Die& variable) const {
    constexpr unsigned stackPointer = 7;
    const symbols::Die code = region.scopesOfCode().empty() ? symbols::Die() : region.scopesOfCode().back();
    const auto children = code.children();
    const auto argument = std::ranges::find(children, DW_TAG_formal_parameter, &symbols::Die::tag);
    if (code.name().find("._omp_fn.") == std::string_view::npos || argument == children.end()) {
        refuse(inOtherFrame);
    }
    auto shared = integerIn(region, *argument);
    if (site_.thread == nullptr) {
        return shared;
    }
    const symbols::Activation live(site_.program, site_.memory, *site_.thread);
    auto host = live.instanceOf(variable).activation;
    const auto base = static_cast<std::int64_t>(host.frameBase(0));
    const auto top = symbols::Location{.bytes = host.frame().readRegister(stackPointer)}.number();
    const auto now = live.integerIn(*argument);
    if (now < static_cast<std::int64_t>(top) || now >= base) {
        refuse(inOtherFrame);
    }
    return shared + (base - now);
}

} // namespace rankdbg::filters
