#include "patching/stub.hpp"

#include "filters/number.hpp"

#include <cstring>

namespace rankdbg::patching {

std::string Code::placedAt(Address address) const {
    auto placed = bytes;
    for (const auto& reference : references) {
        const auto distance = static_cast<std::uint32_t>(reference.target - (address + reference.end));
        std::memcpy(&placed[reference.field], &distance, sizeof distance);
    }
    return placed;
}

std::pair<Address, Address> Stub::window() const {
    constexpr std::int64_t reach = std::numeric_limits<std::int32_t>::max() - 65536;
    const auto after = static_cast<std::int64_t>(displacement.site() + jumpSize);
    std::int64_t lowest = 0;
    std::int64_t highest = std::numeric_limits<std::int64_t>::max();
    if (const auto free = 8 * (displacement.replaced() - 1); free < 32) {
        std::uint32_t present = 0;
        std::memcpy(&present, &displacement.original[1], sizeof present);
        const auto distance = static_cast<std::int32_t>(present >> free << free);
        lowest = std::max<std::int64_t>(after + distance, 0);
        highest = after + distance + (std::int64_t{1} << free) - 1;
    }
    for (const auto& reference : code.references) { // the site is among them
        lowest = std::max(lowest, static_cast<std::int64_t>(reference.target) - reach);
        highest = std::min(highest, static_cast<std::int64_t>(reference.target) + reach);
    }
    return {lowest, std::max<std::int64_t>(highest, 0)};
}

std::string Stub::jumpTo(Address address) const {
    const Code jump{std::string(jumpSize, '\xE9'), {{1, jumpSize, address}}};
    return jump.placedAt(displacement.site()).substr(0, displacement.replaced());
}

#ifdef RANKDBG_WITHOUT_ZYDIS
constexpr const char* withoutZydis = "This rankdbg was built without Zydis.";

Displacement displace(const symbols::Image& /*image*/, Address /*site*/) {
    filters::refuse(withoutZydis);
}

Stub buildStub(const StubPlan& /*plan*/) {
    filters::refuse(withoutZydis);
}
#endif

} // namespace rankdbg::patching
