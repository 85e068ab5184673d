#include "values/names.hpp"

#include "syntax/analysis.hpp"
#include "values/casts.hpp"
#include "values/literals.hpp"

#include <fmt/core.h>

namespace rankdbg::values {

using symbols::Problem;
using syntax::Expression;
using syntax::Node;

void noSymbol(const Expression& name) {
    throw Problem(ErrorKind::NoSymbol,
                  name.qualifier.empty() ? fmt::format("No symbol \"{}\" in current context.", name.text)
                                         : fmt::format("No symbol \"{}\" in {}.", name.text, name.qualifier));
}

std::optional<symbols::Symbol> Names::find(const Expression& name) {
    auto& scope = objects_.scope();
    const auto& owner = name.qualifier.empty() && !homes_.empty() ? homes_.back() : name.qualifier;
    return owner.empty() ? scope.meaningOf(name.text) : scope.inside(owner, name.text);
}

std::optional<symbols::Symbol> Names::besideIntrinsic(const std::string& name) {
    return symbols::attempt([&] { return homes_.empty() ? objects_.scope().visible(name) : std::nullopt; })
        .value_or(std::nullopt);
}

// A parameter of a module that is not in the program is computed from its declaration, in its own module.
Value Names::valueOf(const symbols::Symbol& symbol) {
    constexpr std::size_t deepest = 16;
    if (symbol.source == nullptr) {
        return objects_.valueOf(symbol);
    }
    const auto& declared = symbol.source->declarations.at(symbol.parameter);
    if (declared.value.empty() || !declared.certain ||
        declared.shape.find_first_of(":,") != std::string::npos || homes_.size() > deepest) {
        invalid(fmt::format(
            "{} is not in the program, and its source does not settle its value. Link its module's "
            "object, as with -Wl,--whole-archive.",
            symbol.fullName()));
    }
    const bool anyLength =
        declared.type.starts_with("character") && declared.type.find('*') != std::string::npos;
    const auto type = declared.type.starts_with("double")
                          ? fmt::format("real({})", evaluation_.defaults().doublePrecision)
                          : declared.type;
    homes_.push_back(symbol.module);
    const auto items = symbols::attempt([&] {
        return evaluation_.value(
            evaluation_.parse('[' + (anyLength ? "" : type + " :: ") + declared.value + ']'));
    });
    const auto count = symbols::attempt(
        [&] { return evaluation_.value(evaluation_.parse(declared.shape)).asIndex("A size"); });
    homes_.pop_back();
    if (!items || (count && *count != items->count())) {
        invalid(fmt::format("{} is not in the program, and cannot be computed from its source. {}",
                            symbol.fullName(), items ? "" : items.error().message));
    }
    return declared.shape.empty() ? items->at(0) : *items;
}

Value Names::valueOf(const Expression& name) {
    if (const auto loop = loopVariables.find(name.text); loop != loopVariables.end()) {
        return loop->second;
    }
    if (const auto symbol = find(name)) {
        return valueOf(*symbol);
    }
    if (const auto constant = intrinsicConstant(name.text)) {
        return *constant;
    }
    const auto inC = name.qualifier.empty() ? objects_.scope().declaredInC(name.text) : std::nullopt;
    if (!inC || inC->isType()) {
        noSymbol(name);
    }
    return valueOf(*inC);
}

void Names::check(const Expression& node) {
    if (node.node == Node::Name && !find(node)) {
        valueOf(node); // a constant, or the error
    }
    if (node.node == Node::ImpliedDo || node.node == Node::TypeName) { // these have names of their own
        return;
    }
    const bool intrinsic = node.node == Node::Apply && node.operands[0].node == Node::Name &&
                           findIntrinsic(node.operands[0].text) != nullptr;
    const bool typed = node.node == Node::List && node.text == "typed";
    auto operands = std::span(node.operands).subspan(intrinsic || typed ? 1 : 0);
    if ((node.node == Node::Cast || (node.node == Node::Unary && node.text == "&")) &&
        withoutDebugInformation(operands.back())) {
        const auto& call = operands.back().operands;
        operands = std::span(call).subspan(call.empty() ? 0 : 1);
    }
    for (const auto& operand : operands) {
        check(operand);
    }
}

std::optional<symbols::Type> Names::declaredType(const std::string& name) {
    auto symbol = symbols::attempt([&] { return find({Node::Name, name}); }).value_or(std::nullopt);
    if ((!symbol || !symbol->isType()) && !isBuiltInType(name)) {
        symbol = objects_.scope().declaredInC(name);
    }
    return symbol && symbol->isType() ? std::optional(symbols::Type(symbol->die, symbol->image))
                                      : std::nullopt;
}

bool Names::isType(const std::string& name) {
    return symbols::attempt([&] {
               const auto symbol = find({Node::Name, name});
               return symbol ? symbol->isType()
                             : isBuiltInType(name) || (!intrinsicConstant(name) && declaredType(name));
           })
        .value_or(false);
}

std::optional<Names::BareSymbol> Names::withoutDebugInformation(const Expression& node) {
    const bool call = node.node == Node::Apply;
    const Expression& name = call ? node.operands[0] : node;
    if (name.node != Node::Name || !name.qualifier.empty() || loopVariables.contains(name.text) ||
        (call && findIntrinsic(name.text) != nullptr) || find(name)) {
        return std::nullopt;
    }
    const auto bare = objects_.program().symbolInAnyCase(name.text);
    return bare && (!call || bare->second.type == STT_FUNC) ? bare : std::nullopt;
}

Address Names::addressOf(const BareSymbol& bare) {
    const auto& [image, symbol] = bare;
    if (symbol.type == STT_TLS) {
        return objects_.scope().activation().frame().threadLocal(std::string(symbol.name));
    }
    return symbol.type == STT_FUNC
               ? symbol.address + image.bias
               : objects_.program().addressOfVariable(image, symbol.address, *objects_.memory());
}

std::optional<std::int64_t> Names::unchanging(std::string_view text, const syntax::ScopingUnit& procedure) {
    const auto mayChange = [&](const Expression& node) {
        const auto declared = procedure.declarations.find(node.text);
        if (node.node == Node::Name && declared != procedure.declarations.end()) {
            return !declared->second.shape.empty() ||
                   (!declared->second.intentIn && declared->second.value.empty());
        }
        return node.node == Node::Name && findIntrinsic(node.text) == nullptr && valueOf(node).variable;
    };
    return symbols::attempt([&] {
               const auto tree = evaluation_.parse(text);
               return syntax::anyNode(tree, mayChange)
                          ? std::nullopt
                          : std::optional(evaluation_.value(tree).asIndex("A bound"));
           })
        .value_or(std::nullopt);
}

} // namespace rankdbg::values
