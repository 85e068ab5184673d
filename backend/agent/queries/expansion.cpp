// One page of a value's parts. Each part comes with an expression that expands it in turn.

#include "agent/evaluation/c_array.hpp"
#include "agent/evaluation/fortran_frame.hpp"
#include "agent/evaluation/gdb_expression.hpp"
#include "agent/evaluation/gdb_value_text.hpp"
#include "base/text.hpp"

#include "agent/queries/queries.hpp"
#include <fmt/format.h>

namespace rankdbg::agent {
namespace {

using syntax::Node;

constexpr int previewBudget = 8;

struct Part {
    std::string name;
    Result<ValueText> value;
    std::string expression;
};

struct Page {
    std::vector<Part> parts;
    std::optional<std::int64_t> total; // a pretty-printer does not tell
    bool more = false;
};

Page pageOf(std::int64_t total, const command::Expand& query,
            const std::function<Part(std::int64_t)>& partAt) {
    Page page{.total = total, .more = query.first < total - query.count};
    for (auto number = query.first; number < total && number - query.first < query.count; ++number) {
        page.parts.push_back(partAt(number));
    }
    return page;
}

bool isDesignator(const syntax::Expression& node) {
    return node.node == Node::Name ||
           ((node.node == Node::Apply || node.node == Node::Member) && isDesignator(node.operands[0]));
}

// The text before and after an element's subscripts: `a` and `%x` for a(:,3)%x. The array is the innermost
// part of the designator that is an array itself and stays one.
std::optional<std::pair<std::string, std::string>> aroundSubscripts(FortranFrame& frame,
                                                                    const syntax::Expression& tree,
                                                                    std::string_view text,
                                                                    const values::Value& array) {
    if (!isDesignator(tree) || !array.variable || (array.scattered && array.subscripts.empty())) {
        return std::nullopt;
    }
    const auto isArray = [&](const syntax::Expression& node) {
        return symbols::attempt([&] { return frame.evaluation().value(node).isArray(); }).value_or(false);
    };
    const auto* innermost = &tree;
    for (const auto* node = &tree; node->node != Node::Name; node = node->operands.data()) {
        const bool ofEach = node->node == Node::Member || node->operands[0].node == Node::Apply;
        innermost = ofEach && isArray(node->operands[0]) ? node->operands.data() : innermost;
    }
    const auto before = innermost->node == Node::Apply ? innermost->operands[0].end : innermost->end;
    return std::pair(std::string(text.substr(0, before)), std::string(text.substr(innermost->end)));
}

Page fortranPage(FortranFrame& frame, const command::Expand& query) {
    const auto tree = frame.evaluation().parse(query.expression);
    auto value = frame.evaluation().value(tree);
    value.requirePresent();
    if (!value.isArray()) {
        const auto members = value.is(values::Category::Record) ? values::componentsOf(value.element.type)
                                                                : std::vector<symbols::Member>();
        return pageOf(std::ssize(members), query, [&](std::int64_t number) {
            const auto& member = members[static_cast<std::size_t>(number)];
            const auto component = [&] { return frame.objects().component(value, member); };
            return Part{member.name, frame.typedAnswer(component, query.types, previewBudget),
                        query.expression + '%' + member.name};
        });
    }
    const auto around = aroundSubscripts(frame, tree, query.expression, value);
    if (!around) { // the evaluator lets any array take subscripts
        value.subscripts.clear();
    }
    const auto [before, after] = around.value_or(std::pair('(' + query.expression + ')', ""));
    return pageOf(value.checkedCount(), query, [&, before = before, after = after](std::int64_t number) {
        const auto name = fmt::format("({})", fmt::join(value.subscriptsOf(number), ","));
        return Part{name, frame.typedAnswer([&] { return value.at(number); }, query.types, previewBudget),
                    before + name + after};
    });
}

Result<ValueText> preview(CFrame& frame, const std::string& text) {
    return waitFor(evaluateInGdb(frame.gdb(), frame.context(), text, {}));
}

// What a pretty-printer shows has no expression, so it is named by its number: `table#3`.
Page membersOf(CFrame& frame, const command::Expand& query) {
    constexpr int furthest = 20000; // a pretty-printer walks from the start for every page
    const auto steps = splitOutside(query.expression, '#');
    std::vector<int> path;
    for (std::size_t i = 1; i < steps.size(); ++i) {
        path.push_back(parseInt(steps[i]).value_or(-1));
    }
    if (query.first > furthest ||
        std::ranges::any_of(path, [](int step) { return step < 0 || step > 2 * furthest; })) {
        symbols::invalid(fmt::format("Only the first {} parts of such a value can be reached.", furthest));
    }
    const auto first = static_cast<int>(query.first);
    const std::string root(steps[0]);
    const auto located = frame.located(root);
    auto members = obtain(frame.gdb().members.page(frame.context(), located, path, first, query.count + 1));
    for (auto& member : members) { // the user's own text stays good
        if (const auto at = member.expression.find(located); at != std::string::npos && located != root) {
            member.expression.replace(at, located.size(), '(' + root + ')');
        }
    }
    Page page{.more = std::ssize(members) > query.count};
    for (int i = 0; i < query.count && i < std::ssize(members); ++i) {
        const auto& member = members[static_cast<std::size_t>(i)];
        // GDB gives an array's length, as in [2], which would pass for its value.
        Result<ValueText> value =
            answerForGdbValue(member.expandable && member.value.starts_with('[') ? "{...}" : member.value);
        if (member.expandable && !member.expression.empty() && !member.type.ends_with('*') &&
            member.name != member.type) {
            value = preview(frame, member.expression);
        }
        if (value) {
            value->expandable = member.expandable ? std::optional(true) : std::nullopt;
            value->type = query.types ? std::optional(member.type) : std::nullopt;
        }
        page.parts.push_back({member.name, value,
                              member.expression.empty() ? fmt::format("{}#{}", query.expression, first + i)
                                                        : member.expression});
    }
    return page;
}

Page cPage(Frames& frames, command::Expand query) {
    query.expression = trim(frames.forGdb(query.expression));
    const auto array = splitOutside(query.expression, '#').size() > 1
                           ? std::nullopt
                           : CArray::find(frames.c, query.expression);
    if (!array) {
        return membersOf(frames.c, query);
    }
    const auto type = query.types ? frames.c.typeOf(array->locatedElement(0), false) : fail("");
    return pageOf(array->count(), query, [&](std::int64_t number) {
        auto value = preview(frames.c, array->elementText(number));
        if (value && type) {
            value->type = *type;
        }
        return Part{array->subscriptsOf(number), value, array->elementText(number)};
    });
}

} // namespace

Task<Result<Findings<PageExtent>>> answer(AskedRank asked, command::Expand query) {
    query.expression = trim(query.expression);
    return inFrame<Findings<PageExtent>>(asked, query.expression, [asked, query](Frames& frames) {
        auto page = frames.fortran != nullptr ? fortranPage(*frames.fortran, query) : cPage(frames, query);
        Findings<PageExtent> findings{
            asked.answers(PageExtent{page.more ? std::optional(true) : std::nullopt, page.total})};
        for (auto& [name, value, expression] : page.parts) {
            if (value) {
                value->expression = expression;
            }
            findings.variables.push_back(asked.variable(name, std::move(value)));
        }
        return findings;
    });
}

} // namespace rankdbg::agent
