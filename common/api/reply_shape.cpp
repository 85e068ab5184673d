#include "api/reply_shape.hpp"

#include "api/replies.hpp"

#include <array>

namespace rankdbg {
namespace {

// The first row whose field is there decides.
struct Shape {
    bool inGroup; // the field is a group's, and not the result's own
    const char* field;
    std::string_view reply;
};
constexpr std::array shapes = {
    Shape{false, "sources", reply::Sources::name},  Shape{false, "breakpoints", reply::Breakpoints::name},
    Shape{false, "running", reply::Waited::name},   Shape{false, "comparison", reply::Compared::name},
    Shape{false, "names", reply::Listing::name},    Shape{true, "statistics", reply::Summaries::name},
    Shape{true, "array", reply::Sections::name},    Shape{true, "frames", reply::Stacks::name},
    Shape{true, "threads", reply::Threads::name},   Shape{true, "thread", reply::ThreadChoice::name},
    Shape{true, "level", reply::FrameChoice::name}, Shape{true, "host", reply::Failures::name},
    Shape{true, "state", reply::Statuses::name},
};

std::string_view replyOf(const codec::Json& result) {
    const auto groups = result.find("groups");
    const auto inGroups = [&](const char* field) {
        return groups != result.end() && std::any_of(groups->begin(), groups->end(), [&](const auto& group) {
                   return group.contains(field);
               });
    };
    for (const auto& [inGroup, field, reply] : shapes) {
        if (inGroup ? inGroups(field) : result.contains(field)) {
            return reply;
        }
    }
    if (!result.contains("variables")) {
        return groups != result.end() ? reply::Values::name : reply::None::name;
    }
    return inGroups("value")                      ? reply::Assertion::name
           : inGroups("function")                 ? reply::Locals::name
           : inGroups("total") || inGroups("cut") ? reply::Parts::name
                                                  : reply::Listing::name;
}

} // namespace

void addMissingReply(codec::Json& event) {
    if (event.is_object() && event.contains("ok") && !event.contains("reply")) {
        event["reply"] = replyOf(event);
    }
}

} // namespace rankdbg
