#include "agent/evaluation/c_array.hpp"

#include "agent/evaluation/c_containers.hpp"
#include "agent/evaluation/c_exchange.hpp"
#include "syntax/expression.hpp"

#include <fmt/core.h>
#include <ranges>

namespace rankdbg::agent {
namespace {

using syntax::Node;

std::optional<std::int64_t> integerIn(const Result<std::string>& text) {
    const auto number = parseNumber(text.value_or(""));
    return number ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

const syntax::Expression& withoutParentheses(const syntax::Expression& node) {
    return node.node == Node::Parentheses ? withoutParentheses(node.operands[0]) : node;
}

} // namespace

// Of a built-in array or a std::array.
std::optional<CArray::Axis> CArray::fixedAxis(CFrame& frame, const std::string& text) {
    for (const char* member : {"._M_elems", ".__elems_", ""}) {
        const auto type = frame.typeOf('&' + text + member, true).value_or("");
        // "double (*)[2][3]", or the same after a structure's body.
        if (type.find("(*)[", type.rfind('}') + 1) != std::string::npos) {
            const auto extent =
                integerIn(frame.probe(fmt::format("sizeof({0}) / sizeof({0}[0])", text + member)));
            if (!extent) {
                symbols::unavailable("The array's size is unknown. Write a[0]@COUNT.");
            }
            return Axis{*extent, member};
        }
    }
    return std::nullopt;
}

std::optional<CArray> CArray::whole(CFrame& frame, const std::string& text) {
    CArray array;
    array.base_ = '(' + text + ')';
    const auto tree = syntax::parseC(text).value_or(syntax::Expression());
    // GDB would read all of p[0]@n just to name its type.
    if (const auto& top = withoutParentheses(tree); top.node == Node::Binary && top.text == "@") {
        array.base_ = fmt::format("(&({}))", top.operands[0].in(text));
        array.axes_ = {
            {scalarFromGdb(frame, std::string(top.operands[1].in(text))).asIndex("The count after @")}};
    } else if (const auto type = frame.typeOf(text, false); !type) {
        symbols::invalid(type.error().message);
    }
    for (std::size_t i = 0; array.axes_.empty() && i < containers.size(); ++i) {
        const auto pointer = fmt::format(fmt::runtime(containers.at(i).data), array.base_);
        const auto size = fmt::format(fmt::runtime(containers.at(i).size), array.base_);
        // The cast fails on the iterators of deque and vector<bool>.
        if (const auto extent =
                integerIn(frame.probe(fmt::format("((unsigned long){}, (long)({}))", pointer, size)))) {
            array.base_ = pointer;
            array.axes_ = {{*extent}};
        }
    }
    if (!array.axes_.empty() && array.axes_.front().extent < 0) {
        symbols::unavailable(
            fmt::format("Its count {} is negative. Perhaps it is not set yet.", array.axes_.front().extent));
    }
    while (const auto axis = fixedAxis(frame, array.elementText(0))) {
        array.axes_.push_back(*axis);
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
        if (owners && frame.typeOf(owners->elementText(0) + text.substr(owner.end), false)) {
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

// Strides are measured between elements, so that containers and members need no case each.
values::Value CArray::numbers(CFrame& frame, std::shared_ptr<symbols::Memory> memory) const {
    const bool empty = count() == 0;
    const auto type = frame.numberType(elementText(0));
    values::Value array{.element = type.value_or(values::Element::of(values::Category::Real, 8)),
                        .memory = std::move(memory),
                        .address = empty ? 0 : frame.addressOf(elementText(0))};
    if (!type && !empty) {
        symbols::invalid("Its elements are not numbers. For structures, name a member, as in particles.x.");
    }
    std::int64_t neighbour = 1;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); neighbour *= axis++->extent) {
        const auto next = empty || axis->extent < 2 ? array.address : frame.addressOf(elementText(neighbour));
        array.dimensions.push_back({0, axis->extent, static_cast<std::int64_t>(next - array.address)});
    }
    if (!empty && frame.addressOf(elementText(count() - 1)) != array.addressOf(count() - 1)) {
        symbols::invalid("Its elements lie behind pointers, and not evenly in memory.");
    }
    return array;
}

} // namespace rankdbg::agent
