#include "dap/breakpoints/breakpoint_syntax.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {

Result<HitCount> parseHitCount(std::string_view text) {
    text = trim(text);
    if (text.empty()) {
        return HitCount();
    }
    const auto digits = std::min(text.find_first_of("0123456789"), text.size());
    const auto relation = trim(text.substr(0, digits));
    const int count = parseInt(text.substr(digits)).value_or(-1);
    if (relation == ">" && count >= 0) {
        return HitCount{count};
    }
    const HitCount hits{count - 1, relation == "=" || relation == "==", relation == "%"};
    if (count < 1 || !(relation.empty() || relation == ">=" || hits.once || hits.repeats)) {
        return fail(fmt::format("\"{}\" is not a hit count. Write 5 or >=5 for the fifth hit and all later "
                                "ones, >5, ==5 for the fifth alone, or %5 for every fifth.",
                                text));
    }
    return hits;
}

Result<LogMessage> parseLogMessage(std::string_view text) {
    LogMessage message{.texts = Words(1)};
    while (!text.empty()) {
        if (text.starts_with("{{") || text.starts_with("}}")) {
            message.texts.back() += text.front();
            text.remove_prefix(2);
        } else if (text.front() != '{') {
            message.texts.back() += text.front();
            text.remove_prefix(1);
        } else {
            const auto end = text.find('}');
            if (end == std::string_view::npos || trim(text.substr(1, end - 1)).empty()) {
                return fail(
                    "In a log message, { and } enclose an expression. Write {{ for the brace itself.");
            }
            message.expressions.emplace_back(trim(text.substr(1, end - 1)));
            message.texts.emplace_back();
            text.remove_prefix(end + 1);
        }
    }
    return message;
}

std::string LogMessage::fill(std::string_view logged) const {
    auto line = texts.front();
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        const auto lead = (i == 0 ? "" : ", ") + expressions[i] + " = ";
        logged.remove_prefix(logged.starts_with(lead) ? lead.size() : 0);
        const auto value = logged.substr(
            0, i + 1 < expressions.size() ? logged.find(", " + expressions[i + 1] + " = ") : logged.size());
        logged.remove_prefix(value.size());
        line.append(value).append(texts[i + 1]);
    }
    return line;
}

} // namespace rankdbg::dap
