#include "values/compilers/flang.hpp"

#include "base/text.hpp"
#include "symbols/catalogue.hpp"

namespace rankdbg::values::flang {
namespace {

using Kind = symbols::Type::Kind;

// Nothing for another compiler.
std::optional<int> versionOf(const symbols::Die& die) {
    const auto producer = die.producer();
    const auto at = producer.find("flang");
    const auto digits = producer.find_first_of("0123456789", at);
    return digits == std::string_view::npos ? std::nullopt
                                            : parseInt(split(producer.substr(digits), '.').front());
}

bool isEarly(const symbols::Die& die) {
    constexpr int firstWithComponents = 20;
    return versionOf(die).value_or(firstWithComponents) < firstWithComponents;
}

[[noreturn]] void refuseEarly() {
    symbols::unavailable(
        "This flang does not write the bounds, strides and components that are needed to read it. "
        "Compile with a later flang, such as 22, or with gfortran.");
}

} // namespace

void requireDescribed(const symbols::Type& type) {
    if ((type.kind() == Kind::Array || type.kind() == Kind::Record || type.kind() == Kind::String) &&
        isEarly(type.die())) {
        refuseEarly();
    }
}

// What it cannot describe it calls an integer, so only the source tells.
void requireDescribed(const symbols::Die& variable, const symbols::Type& type) {
    if (!versionOf(variable)) {
        return;
    }
    const auto* declared = symbols::Catalogue::of(*type.image().binary).declarationOf(variable);
    auto written = declared != nullptr ? declared->type : "";
    std::erase(written, ' ');
    const bool integer = (type.kind() == Kind::Pointer ? type.target() : type).kind() == Kind::Integer;
    if (isEarly(variable) && integer && !written.starts_with("integer")) {
        refuseEarly();
    }
    if (written == "class(*)") {
        symbols::unavailable("flang does not describe what a class(*) holds.");
    }
}

} // namespace rankdbg::values::flang
