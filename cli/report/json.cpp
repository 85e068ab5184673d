#include "cli/report/report.hpp"

#include "api/reply_shape.hpp"
#include "base/nesting.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {

std::string toJson(const Report& report) {
    return codec::toLine(codec::write(report)) + '\n';
}

std::string toJsonLine(const Snapshot& snapshot) {
    codec::Json object = {{"type", "snapshot"}};
    codec::writeFields(object, snapshot);
    return codec::toLine(object) + '\n';
}

Result<Report> fromJson(std::string_view text) try {
    if (nestingOf(text) > 32) {
        throw std::invalid_argument("it is nested more than 32 deep.");
    }
    auto json = codec::Json::parse(text);
    if (!json.is_object() || !json.contains("format") || json.at("format") != std::string(formatName)) {
        return fail("it is JSON, but no report. `--report FILE.json` writes one.");
    }
    if (json.at("version") != formatVersion) {
        return fail(fmt::format("it is a report of version {}, and this rankdbg reads version {}. Use the "
                                "rankdbg that wrote it.",
                                json.at("version").dump(), formatVersion));
    }
    if (json.contains("log")) {
        for (auto& entry : json["log"]["last"]) {
            addMissingReply(entry["event"]);
        }
    }
    Report report;
    codec::read(json, report);
    return report;
} catch (const std::exception& error) {
    return fail(fmt::format("it is damaged, or no report from `--report FILE.json`: {}", error.what()));
}

} // namespace rankdbg::cli::report
