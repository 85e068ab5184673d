#include "agent/evaluation/c_array.hpp"

#include "agent/evaluation/c_containers.hpp"
#include "agent/evaluation/c_exchange.hpp"
#include "agent/evaluation/fiber.hpp"
#include "syntax/expression.hpp"

#include <fmt/core.h>
#include <ranges>

namespace rankdbg::agent {
namespace {

using syntax::Node;

const syntax::Expression& withoutParentheses(const syntax::Expression& node) {
    return node.node == Node::Parentheses ? withoutParentheses(node.operands[0]) : node;
}

} // namespace

std::optional<CArray> CArray::whole(CFrame& frame, const std::string& text) {
    CArray array;
    const auto tree = syntax::parseC(text).value_or(syntax::Expression());
    // GDB would read all of p[0]@n just to name its type.
    if (const auto& top = withoutParentheses(tree); top.node == Node::Binary && top.text == "@") {
        const std::string first(top.operands[0].in(text));
        array.base_ = fmt::format("(&({}))", first);
        array.locatedBase_ = fmt::format("(&({}))", frame.located(first));
        const auto count = scalarFromGdb(frame, frame.located(std::string(top.operands[1].in(text))));
        array.axes_ = {{count.asIndex("The count after @")}};
    } else {
        array.base_ = '(' + text + ')';
        array.locatedBase_ = '(' + frame.located(text) + ')';
        if (const auto type = frame.typeOf(array.locatedBase_, false); !type) {
            symbols::invalid(type.error().message);
        }
        if (const auto found =
                waitFor(elementsOfContainer(frame.gdb(), frame.context(), array.locatedBase_))) {
            array.base_ += found->base.substr(array.locatedBase_.size());
            array.locatedBase_ = found->base;
            array.axes_ = {{found->count.value_or(0)}};
        }
    }
    if (!array.axes_.empty() && array.axes_.front().extent < 0) {
        symbols::unavailable(
            fmt::format("Its count {} is negative. Perhaps it is not set yet.", array.axes_.front().extent));
    }
    while (const auto found =
               waitFor(elementsOfArray(frame.gdb(), frame.context(), array.locatedElement(0)))) {
        if (!found->count) {
            symbols::unavailable("The array's size is unknown. Write a[0]@COUNT.");
        }
        array.axes_.push_back({*found->count, found->base.substr(array.locatedElement(0).size())});
    }
    return array.axes_.empty() ? std::nullopt : std::optional(array);
}

std::optional<CArray> CArray::find(CFrame& frame, const std::string& text) {
    const auto found = symbols::attempt([&] { return whole(frame, text); });
    const auto tree = syntax::parseC(text).value_or(syntax::Expression());
    // GDB takes the member of an array for that of its first element, and finds none in a container.
    for (const auto* node = &tree; node->node == Node::Member || node->node == Node::Index;
         node = node->operands.data()) {
        if (node->node != Node::Member || node->qualifier != "." || (found && *found && node != &tree)) {
            continue;
        }
        const auto& owner = node->operands[0];
        auto owners = symbols::attempt([&] {
                          return whole(frame, std::string(owner.in(text)));
                      }).value_or(std::nullopt);
        if (owners && frame.typeOf(owners->locatedElement(0) + text.substr(owner.end), false)) {
            owners->part_ = text.substr(owner.end);
            return owners;
        }
    }
    if (!found) {
        symbols::invalid(found.error().message);
    }
    return *found;
}

std::int64_t CArray::count() const {
    values::Value shape;
    for (const auto& axis : axes_) {
        shape.dimensions.push_back({0, axis.extent});
    }
    return shape.count();
}

std::string CArray::written(std::int64_t number, bool withMembers) const {
    std::string text;
    for (const auto& axis : std::views::reverse(axes_)) {
        const auto extent = std::max<std::int64_t>(axis.extent, 1);
        text.insert(0, fmt::format("{}[{}]", withMembers ? axis.member : "", number % extent));
        number /= extent;
    }
    return text;
}

std::string CArray::subscriptsOf(std::int64_t number) const {
    return written(number, false);
}

std::string CArray::elementText(std::int64_t number) const {
    return base_ + written(number, true) + part_;
}

std::string CArray::locatedElement(std::int64_t number) const {
    return locatedBase_ + written(number, true) + part_;
}

// Strides are measured between elements, so that containers and members need no case each.
values::Value CArray::numbers(CFrame& frame, std::shared_ptr<symbols::Memory> memory) const {
    const bool empty = count() == 0;
    const auto type = frame.numberType(locatedElement(0));
    values::Value array{.element = type.value_or(values::Element::of(values::Category::Real, 8)),
                        .memory = std::move(memory),
                        .address = empty ? 0 : frame.addressOf(locatedElement(0))};
    if (!type && !empty) {
        symbols::invalid("Its elements are not numbers. For structures, name a member, as in particles.x.");
    }
    std::int64_t neighbour = 1;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); neighbour *= axis++->extent) {
        const auto next =
            empty || axis->extent < 2 ? array.address : frame.addressOf(locatedElement(neighbour));
        array.dimensions.push_back({0, axis->extent, static_cast<std::int64_t>(next - array.address)});
    }
    if (!empty && frame.addressOf(locatedElement(count() - 1)) != array.addressOf(count() - 1)) {
        symbols::invalid("Its elements lie behind pointers, and not evenly in memory.");
    }
    return array;
}

} // namespace rankdbg::agent
