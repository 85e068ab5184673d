#include "values/evaluation.hpp"

#include "syntax/analysis.hpp"
#include "values/assignment.hpp"
#include "values/literals.hpp"
#include "values/operators.hpp"

#include <fmt/core.h>
#include <ranges>

namespace rankdbg::values {
namespace {

using symbols::Problem;
using syntax::Expression;
using syntax::Node;

[[noreturn]] void noSymbol(const Expression& name) {
    throw Problem(ErrorKind::NoSymbol,
                  name.qualifier.empty()
                      ? fmt::format("No symbol \"{}\" in current context.", name.text)
                      : fmt::format("No symbol \"{}\" in module {}.", name.text, name.qualifier));
}

// GDB's a(i)@n: the n objects that lie in a row from that one.
Value inRow(Value first, const Value& count) {
    const auto extent = count.asIndex("The count after @");
    if (first.isArray() || !first.variable || extent < 0) {
        invalid("x@n takes one variable or element, and a count that is not negative.");
    }
    first.dimensions = denseDimensions({extent}, first.element.size);
    return first;
}

// Applies the parts from `next` on. A component of an array takes the rest with it to each element.
Value withParts(Value whole,
                const std::vector<std::pair<const Expression*, std::function<Value(const Value&)>>>& parts,
                std::size_t next) {
    for (; next < parts.size(); ++next) {
        whole.requirePresent();
        if (whole.isArray() && parts[next].first->node == Node::Member) {
            return partOfEach(whole, [parts, next](Value element) {
                bool indirect = false;
                for (auto part = next; part < parts.size(); ++part) {
                    if (element.isArray() && parts[part].first->node == Node::Member) {
                        break;
                    }
                    element = parts[part].second(element);
                    indirect = indirect || element.indirect;
                }
                element.indirect = indirect;
                return element;
            });
        }
        whole = parts[next].second(whole);
    }
    return whole;
}

} // namespace

Evaluation::Evaluation(Objects& objects, Debugger& debugger) : objects_(objects), debugger_(debugger) {
    const auto scopes = objects.scope().activation().scopes();
    defaults_ = DefaultKinds::ofProducer(scopes.empty() ? "" : scopes.back().producer());
    objects.unchanging = [this](auto text, const auto& procedure) { return unchanging(text, procedure); };
}

std::optional<std::int64_t> Evaluation::unchanging(std::string_view text,
                                                   const syntax::ScopingUnit& procedure) {
    const auto mayChange = [&](const Expression& node) {
        const auto declared = procedure.declarations.find(node.text);
        if (node.node == Node::Name && declared != procedure.declarations.end()) {
            return !declared->second.shape.empty() ||
                   (!declared->second.intentIn && declared->second.value.empty());
        }
        return node.node == Node::Name && findIntrinsic(node.text) == nullptr && named(node).variable;
    };
    return symbols::attempt([&] {
               const auto tree = parse(text);
               return syntax::anyNode(tree, mayChange) ? std::nullopt
                                                       : std::optional(value(tree).asIndex("A bound"));
           })
        .value_or(std::nullopt);
}

Expression Evaluation::parse(std::string_view text) {
    auto parsed = syntax::parseFortran(
        text, [this](const std::string& name) { return objects_.scope().modules().named(name).has_value(); });
    if (!parsed) {
        invalid(parsed.error().message);
    }
    return std::move(*parsed);
}

std::optional<symbols::Symbol> Evaluation::find(const Expression& name) {
    auto& scope = objects_.scope();
    const auto& module = name.qualifier.empty() && !homes_.empty() ? homes_.back() : name.qualifier;
    return module.empty() ? scope.meaningOf(name.text) : scope.inModule(module, name.text);
}

// A parameter of a module that is not in the program is computed from its declaration, in its own module.
Value Evaluation::valueOf(const symbols::Symbol& symbol) {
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
    const auto type = declared.type.starts_with("double") ? fmt::format("real({})", defaults_.doublePrecision)
                                                          : declared.type;
    homes_.push_back(symbol.module);
    const auto items = symbols::attempt(
        [&] { return value(parse('[' + (anyLength ? "" : type + " :: ") + declared.value + ']')); });
    const auto count = symbols::attempt([&] { return value(parse(declared.shape)).asIndex("A size"); });
    homes_.pop_back();
    if (!items || (count && *count != items->count())) {
        invalid(fmt::format("{} is not in the program, and cannot be computed from its source. {}",
                            symbol.fullName(), items ? "" : items.error().message));
    }
    return declared.shape.empty() ? items->at(0) : *items;
}

Value Evaluation::named(const Expression& name) {
    if (const auto loop = loopVariables_.find(name.text); loop != loopVariables_.end()) {
        return loop->second;
    }
    if (const auto symbol = find(name)) {
        return valueOf(*symbol);
    }
    if (const auto constant = intrinsicConstant(name.text)) {
        return *constant;
    }
    noSymbol(name);
}

std::optional<symbols::Type> Evaluation::typeNamed(const Expression& node) {
    const auto symbol = node.node == Node::Name ? find(node) : std::nullopt;
    return symbol && symbol->isType() ? std::optional(symbols::Type(symbol->die, symbol->image))
                                      : std::nullopt;
}

void Evaluation::checkNames(const Expression& node) {
    const bool intrinsic = node.node == Node::Apply && node.operands[0].node == Node::Name &&
                           findIntrinsic(node.operands[0].text) != nullptr;
    if (node.node == Node::Name && !find(node) && !intrinsicConstant(node.text)) {
        noSymbol(node);
    }
    if (node.node != Node::ImpliedDo) { // which has a name of its own
        for (const auto& operand :
             std::span(node.operands)
                 .subspan(intrinsic || (node.node == Node::List && node.text == "typed") ? 1 : 0)) {
            checkNames(operand);
        }
    }
}

std::optional<Value> Evaluation::valueOrNothing(const Expression& node) {
    return node.node == Node::Apply ? designator(node) : value(node);
}

bool Evaluation::holds(const Expression& node) {
    if (node.node != Node::Binary || node.height > syntax::deepestNesting ||
        (node.text != ".and." && node.text != ".or.")) {
        return values::holds(value(node));
    }
    if (node.text == ".and.") {
        return holds(node.operands[0]) && holds(node.operands[1]);
    }
    const auto left = value(node.operands[0]);
    return left.isArray() ? values::holds(applyBinary(node.text, left, value(node.operands[1])))
                          : values::holds(left) || holds(node.operands[1]);
}

Value Evaluation::sample(const Expression& node) {
    sampling_ = true;
    auto found = value(node);
    sampling_ = false;
    return found;
}

Value Evaluation::value(const Expression& node) {
    switch (node.node) {
    case Node::Integer:
    case Node::Real:
    case Node::String:
    case Node::Logical: {
        const auto kind = node.qualifier.empty()
                              ? std::nullopt
                              : std::optional(value(parse(node.qualifier)).asInteger("A kind"));
        return literal(node, kind, defaults_);
    }
    case Node::Complex:
        return complexLiteral(value(node.operands[0]), value(node.operands[1]), defaults_);
    case Node::Name:
        return named(node);
    case Node::Dollar:
        return debugger_.variable(node.text);
    case Node::Borrowed:
        return debugger_.borrowed(node.begin);
    case Node::Unary:
        return prefixed(node);
    case Node::Binary:
        return operation(node);
    case Node::Assign:
        return assignment(node);
    case Node::Parentheses:
        return value(node.operands[0]);
    case Node::List:
        return constructor(node);
    case Node::Apply:
    case Node::Member:
        if (auto found = designator(node)) {
            return std::move(*found);
        }
        invalid("A subroutine has no value.");
    default:
        invalid("A range or a keyword belongs among subscripts or arguments.");
    }
}

Value Evaluation::prefixed(const Expression& node) {
    auto operand = value(node.operands[0]);
    if (node.text == "&") {
        auto address = callIntrinsic("c_loc", {{"", operand}}, defaults_);
        address.pointee = operand.element;
        return address;
    }
    if (node.text != "*") {
        return applyUnary(node.text, operand);
    }
    if (operand.pointee) {
        return {.element = *operand.pointee,
                .memory = objects_.memory(),
                .address = loadNumber<Address>(operand.bytes().data()),
                .variable = true};
    }
    if (!operand.indirect) {
        invalid("* goes before a pointer. In Fortran the pointer's name alone is its target.");
    }
    return operand;
}

// A long sum is a tree that leans left, so that side is walked by a loop.
Value Evaluation::operation(const Expression& node) {
    std::vector<const Expression*> row = {&node};
    while (row.back()->operands[0].node == Node::Binary) {
        row.push_back(row.back()->operands.data());
    }
    auto result = value(row.back()->operands[0]);
    for (const auto& next : std::views::reverse(row)) {
        if (result.isArray() && node.height > syntax::deepestNesting) {
            invalid(fmt::format("An expression on arrays is limited to {} operators. Split it up.",
                                syntax::deepestNesting));
        }
        result = continued(result, *next);
    }
    return result;
}

Value Evaluation::continued(const Value& left, const Expression& node) {
    const bool conjunction = node.text == ".and.";
    const bool decided =
        (conjunction || node.text == ".or.") && !left.isArray() && values::holds(left) != conjunction;
    try {
        const auto right = value(node.operands[1]);
        return node.text == "@" ? inRow(left, right) : applyBinary(node.text, left, right);
    } catch (const Problem& problem) { // `allocated(a) .and. a(1) > 0` is false without a(1)
        if (!decided ||
            (problem.kind() != ErrorKind::Unavailable && problem.kind() != ErrorKind::OptimisedOut)) {
            throw;
        }
        return Value::logical(!conjunction);
    }
}

Value Evaluation::assignment(const Expression& node) {
    const auto source = value(node.operands[1]);
    if (node.operands[0].node == Node::Dollar) {
        debugger_.setVariable(node.operands[0].text, source);
        return debugger_.variable(node.operands[0].text);
    }
    auto target = value(node.operands[0]);
    assign(target, source);
    return target;
}

std::optional<Value> Evaluation::designator(const Expression& node) {
    std::vector<const Expression*> chain = {&node}; // the outermost first
    while (chain.back()->node == Node::Apply || chain.back()->node == Node::Member) {
        chain.push_back(chain.back()->operands.data());
    }
    const Expression& root = *chain.back();
    chain.pop_back();
    Value base;
    if (root.node != Node::Name || chain.back()->node != Node::Apply) {
        base = value(root);
    } else if (auto result = applied(*chain.back(), base); base.is(Category::Procedure)) {
        chain.pop_back();
        if (!result) {
            return chain.empty() ? std::nullopt : std::optional(value(Expression()));
        }
        base = std::move(*result);
    }
    std::vector<std::pair<const Expression*, Part>> parts;
    for (const auto& part : std::views::reverse(chain)) {
        parts.emplace_back(part, partFor(*part));
    }
    return withParts(std::move(base), parts, 0);
}

// `name(...)` is a call, and then `base` becomes a procedure, or `base` becomes what the parentheses select
// from. A scalar called `size` does not hide the intrinsic, nor does a module's array that is not in scope.
std::optional<Value> Evaluation::applied(const Expression& node, Value& base) {
    const Expression& name = node.operands[0];
    auto& scope = objects_.scope();
    const bool intrinsic = name.qualifier.empty() && findIntrinsic(name.text) != nullptr;
    auto symbol = intrinsic ? symbols::attempt([&] {
                                  return homes_.empty() ? scope.visible(name.text) : std::nullopt;
                              }).value_or(std::nullopt)
                            : find(name);
    base = symbol && !symbol->isType() ? valueOf(*symbol) : Value();
    if (base.isArray() || base.is(Category::Character) || (base.absence != Absence::None && !intrinsic)) {
        return std::nullopt;
    }
    if (!base.is(Category::Procedure) && intrinsic) {
        base.element.category = Category::Procedure;
        return callIntrinsic(name.text, argumentsOf(node), defaults_);
    }
    if (!symbol) {
        noSymbol(name);
    }
    if (!base.is(Category::Procedure)) {
        const auto procedure = symbol->isType() ? std::nullopt : scope.procedure(name.text);
        if (!procedure) {
            invalid(fmt::format("{} is not an array, a string or a function.", name.text));
        }
        base = objects_.valueOf(*procedure);
    }
    const auto call = prepareCall(base, argumentsOf(node));
    if (sampling_) {
        return call.result ? std::optional(converted(Value::integer(0), *call.result)) : std::nullopt;
    }
    return debugger_.run(call);
}

std::vector<Argument> Evaluation::argumentsOf(const Expression& call) {
    std::vector<Argument> arguments;
    for (const auto& argument : std::span(call.operands).subspan(1)) {
        const bool keyword = argument.node == Node::Keyword;
        arguments.push_back({keyword ? argument.text : "", value(keyword ? argument.operands[0] : argument)});
    }
    return arguments;
}

Selector Evaluation::selectorOf(const Expression& node) {
    if (node.node != Node::Range) {
        return {value(node)};
    }
    const auto bound = [&](std::size_t which) {
        const Expression& operand = node.operands[which];
        return operand.node == Node::Omitted ? std::nullopt
                                             : std::optional(value(operand).asIndex("A bound"));
    };
    return {std::nullopt, bound(0), bound(1), bound(2)};
}

Evaluation::Part Evaluation::partFor(const Expression& node) {
    if (node.node == Node::Member) {
        return [&objects = objects_, name = node.text](const Value& owner) {
            return objects.component(owner, name);
        };
    }
    std::vector<Selector> selectors;
    for (const auto& subscript : std::span(node.operands).subspan(1)) {
        selectors.push_back(selectorOf(subscript));
    }
    // In names(:)(1:3) the second parentheses go with each string.
    const bool second = node.operands[0].node == Node::Apply;
    return [selectors, second](const Value& whole) {
        if (whole.is(Category::Character) && (second || !whole.isArray()) && selectors.size() == 1) {
            return substring(whole, selectors.front());
        }
        if (!whole.isArray()) {
            whole.requirePresent();
            invalid(fmt::format("One {} takes no subscripts.", whole.element.name()));
        }
        return section(whole, selectors);
    };
}

void Evaluation::addItems(const Expression& node, std::vector<Value>& items) {
    constexpr int mostTurns = 100'000;
    if (node.node != Node::ImpliedDo) {
        items.push_back(value(node));
        return;
    }
    const auto range = selectorOf(node.operands[0]);
    const auto step = range.step.value_or(1);
    const auto outer = loopVariables_;
    for (auto i = range.first.value_or(0); step > 0 ? i <= range.last : i >= range.last; i += step) {
        if (++loopTurns_ > mostTurns || step == 0) {
            invalid(
                fmt::format("An implied loop is limited to {} turns, and its step cannot be 0.", mostTurns));
        }
        loopVariables_[node.text] = Value::integer(i, defaults_.integer);
        for (const auto& item : std::span(node.operands).subspan(1)) {
            addItems(item, items);
        }
    }
    loopVariables_ = outer;
}

Value Evaluation::constructor(const Expression& node) {
    std::optional<Element> type;
    if (node.text == "typed") {
        const Expression& written = node.operands[0];
        const bool sized = written.node == Node::Apply && written.operands.size() == 2;
        const auto& name = sized ? written.operands[0].text : written.text;
        const auto usual = name == "character"                   ? 1
                           : name == "real" || name == "complex" ? defaults_.real
                                                                 : defaults_.integer;
        const auto number = sized ? argumentsOf(written).front().value.asIndex("A kind or length") : usual;
        type = name == "character" ? Element::text(std::max<std::int64_t>(number, 0))
                                   : Element::of(name == "real"      ? Category::Real
                                                 : name == "complex" ? Category::Complex
                                                 : name == "logical" ? Category::Logical
                                                                     : Category::Integer,
                                                 number);
    }
    std::vector<Value> items;
    for (const auto& item : std::span(node.operands).subspan(type ? 1 : 0)) {
        addItems(item, items);
    }
    return constructed(items, type);
}

} // namespace rankdbg::values
