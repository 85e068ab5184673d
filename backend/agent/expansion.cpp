// One page of a value's parts. Each part comes with an expression that expands it in turn.

#include "agent/data_queries.hpp"
#include "agent/inspection.hpp"
#include "agent/value_printer.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

constexpr int previewBudget = 8;

struct Page {
    std::vector<std::pair<std::string, Answer>> parts;
    std::optional<std::int64_t> total; // a pretty-printer does not tell
    bool more = false;
};

Task<Answer> preview(Scope& scope, Result<Item> item, std::string expression) {
    ValuePrinter printer(scope, previewBudget);
    auto answer = co_await printer.answer(item);
    answer.expression = std::move(expression);
    co_return answer;
}

// `a(2,3)%x` from `a(:,3)%x` and "(2,3)".
std::string fortranElement(const std::string& expression, const Item& array, const std::string& subscripts) {
    auto parts = findDesignator(expression, 0).value_or(Designator()).parts;
    std::vector<std::string> written;
    for (const auto& part : parts) {
        const bool theArray = written.size() + array.rest.size() + 1 == parts.size();
        written.push_back(part.name + (theArray          ? subscripts
                                       : part.subscripts ? '(' + join(*part.subscripts, ",") + ')'
                                                         : ""));
    }
    return join(written, "%");
}

Task<Result<Page>> elementsOf(Scope& scope, Item array, command::Expand query) {
    const auto shape = array.shape();
    if (!shape) {
        co_return fail(shape.error());
    }
    const bool fortran = scope.how().fortran;
    Page page{.total = elementCount(*shape), .more = query.first < elementCount(*shape) - query.count};
    for (auto number = query.first; number < *page.total && number - query.first < query.count; ++number) {
        const auto place = offsetsOf(number, *shape, fortran);
        const auto name = subscriptsOf(array, place, fortran);
        const auto element = co_await scope.element(array, place);
        const auto expression = fortran ? fortranElement(query.expression, array, name) : element->text;
        const auto answer = co_await preview(scope, element, expression);
        page.parts.emplace_back(name, answer);
    }
    co_return page;
}

Task<Result<Page>> componentsOf(FortranScope& scope, Item owner, command::Expand query) {
    auto components = co_await scope.components(owner);
    std::erase_if(components, [](const Component& component) { return isArtificial(component.name); });
    Page page{.total = std::ssize(components), .more = query.first < std::ssize(components) - query.count};
    for (auto number = query.first; number < *page.total && number - query.first < query.count; ++number) {
        const auto& name = components[static_cast<std::size_t>(number)].name;
        const auto component = co_await scope.component(owner, name);
        const auto answer = co_await preview(scope, component, query.expression + '%' + name);
        page.parts.emplace_back(name, answer);
    }
    co_return page;
}

// What a pretty-printer shows has no expression, so it is named by its number: `table#3`.
Task<Result<Page>> membersOf(Scope& scope, command::Expand query) {
    constexpr int furthest = 20000; // a pretty-printer walks from the start for every page
    const auto steps = splitOutside(query.expression, '#');
    std::vector<int> path;
    for (std::size_t i = 1; i < steps.size(); ++i) {
        path.push_back(parseInt(steps[i]).value_or(-1));
    }
    if (query.first > furthest ||
        std::ranges::any_of(path, [](int step) { return step < 0 || step > 2 * furthest; })) {
        co_return fail(fmt::format("Only the first {} parts of such a value can be reached.", furthest));
    }
    const auto first = static_cast<int>(query.first);
    const auto members = co_await scope.gdb().children(scope.how().context, std::string(steps[0]), path,
                                                       first, query.count + 1);
    if (!members) {
        co_return fail(members.error());
    }
    Page page{.more = std::ssize(*members) > query.count};
    for (int i = 0; i < query.count && i < std::ssize(*members); ++i) {
        const auto& member = (*members)[static_cast<std::size_t>(i)];
        const auto numbered = fmt::format("{}#{}", query.expression, first + i);
        // GDB gives an array's length, as in [2], which would pass for its value.
        auto answer =
            valueAnswer(member.expandable && member.value.starts_with('[') ? "{...}" : member.value);
        if (const Item item{.text = member.expression}; member.expandable && !item.text.empty() &&
                                                        !member.type.ends_with('*') &&
                                                        member.name != member.type) {
            answer = co_await preview(scope, item, "");
        }
        answer.expandable = member.expandable ? std::optional(true) : std::nullopt;
        answer.expression = member.expression.empty() ? numbered : member.expression;
        page.parts.emplace_back(member.name, answer);
    }
    co_return page;
}

Task<Result<Page>> pageOf(Scope& scope, command::Expand query) {
    auto* fortran = dynamic_cast<FortranScope*>(&scope);
    if (fortran == nullptr && splitOutside(query.expression, '#').size() > 1) {
        co_return co_await membersOf(scope, query);
    }
    const auto item = co_await scope.findArray(query.expression);
    if (!item || item->absent) {
        co_return fail(item ? Error{"It is " + *item->absent + '.'} : item.error());
    }
    auto paging = item->isArray()      ? elementsOf(scope, *item, query)
                  : fortran != nullptr ? componentsOf(*fortran, *item, query)
                                       : membersOf(scope, query);
    co_return co_await paging;
}

} // namespace

Task<wire::Findings> inspect(DebuggedRank& rank, command::Expand query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    const auto scope = rank.evaluator().scope(selected->evaluation());
    query.expression = trim(rank.evaluator().withFacts(query.expression, scope->how()));
    auto page = co_await pageOf(*scope, query);
    if (!page) {
        co_return failure(rank, page.error());
    }
    auto findings = findingsOf(
        rank.rank(), {.cut = page->more ? std::optional(true) : std::nullopt, .total = page->total});
    for (auto& [name, answer] : page->parts) {
        findings.variables.push_back({name, {{RankSet(rank.rank()), std::move(answer)}}});
    }
    co_return findings;
}

} // namespace rankdbg::agent
