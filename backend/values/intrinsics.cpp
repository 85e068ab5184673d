#include "values/intrinsics.hpp"

#include "base/text.hpp"
#include "values/operators.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::values {

const Value& Arguments::typed(const std::string& name, std::initializer_list<Category> categories) const {
    requireType((*this)[name], categories, function_);
    return (*this)[name];
}

const Value& Arguments::array(const std::string& name) const {
    const Value& value = (*this)[name];
    value.requirePresent();
    if (!value.isArray()) {
        invalid(fmt::format("{} takes an array, not one {}.", function_, value.element.name()));
    }
    return value;
}

std::optional<std::size_t> Arguments::dimension(std::size_t rank) const {
    if (!has("dim")) {
        return std::nullopt;
    }
    const auto number = (*this)["dim"].asIndex("dim");
    if (number < 1 || number > static_cast<std::int64_t>(rank)) {
        invalid(fmt::format("dim is {}, and must be from 1 to {}.", number, rank));
    }
    return number - 1;
}

bool Arguments::isTrue(const std::string& name) const {
    return has(name) && holds(typed(name, {Category::Logical}));
}

Element Arguments::result(Category category, int kind) const {
    return Element::of(category, has("kind") ? (*this)["kind"].asInteger("kind") : kind);
}

const Intrinsic* findIntrinsic(std::string_view name) {
    static const auto all = [] {
        std::map<std::string_view, Intrinsic> table;
        for (const auto& family : {inquiryIntrinsics(), reductionIntrinsics(), shapingIntrinsics(),
                                   numericIntrinsics(), textIntrinsics(), bitIntrinsics()}) {
            for (const auto& intrinsic : family) {
                for (const auto alias : split(intrinsic.names, ' ')) {
                    table.emplace(alias, intrinsic);
                }
            }
        }
        return table;
    }();
    const auto found = all.find(name);
    return found == all.end() ? nullptr : &found->second;
}

Value callIntrinsic(const std::string& name, std::vector<Argument> arguments, DefaultKinds defaults) {
    const Intrinsic& intrinsic = *findIntrinsic(name);
    const auto parameters = split(intrinsic.parameters, ' ');
    const auto bare = [](std::string_view parameter) {
        return std::string(parameter.substr(0, parameter.find('?')));
    };
    const auto misused = [&](const std::string& how) {
        invalid(fmt::format("{} {}. Its arguments are: {}.", name, how, intrinsic.parameters));
    };
    std::map<std::string, Value> values;
    std::size_t next = 0;
    for (auto& [keyword, value] : arguments) {
        // sum(a, a > 0) is the form without dim.
        next += keyword.empty() && next + 1 < parameters.size() && parameters[next] == "dim?" &&
                value.is(Category::Logical);
        const bool endless = parameters.back() == "...";
        const auto positional = endless                    ? fmt::format("a{}", next + 1)
                                : next < parameters.size() ? bare(parameters[next])
                                                           : "";
        const auto parameter = keyword.empty() ? positional : keyword;
        next += keyword.empty() ? 1 : 0;
        if (!(endless && keyword.empty()) &&
            std::ranges::find(parameters, parameter, bare) == parameters.end()) {
            misused(keyword.empty() ? "has too many arguments" : "has no argument " + keyword);
        }
        if (!values.emplace(parameter, std::move(value)).second) {
            misused("has " + parameter + " twice");
        }
    }
    for (const auto parameter : parameters) {
        if (!parameter.ends_with('?') && parameter != "..." && !values.contains(bare(parameter))) {
            misused("lacks " + bare(parameter));
        }
    }
    return intrinsic.apply(Arguments(name, std::move(values), defaults));
}

} // namespace rankdbg::values
