#include "released/fixtures.hpp"

#include "io/files.hpp"
#include "support/sandbox.hpp"

#include <sstream>

namespace rankdbg::test::released {

std::string fixturePath(const std::string& name) {
    return std::string(sourceFolder) + "/tests/released/c254705/" + name;
}

std::string fixtureText(const std::string& name) {
    return io::readFile(fixturePath(name)).value();
}

std::vector<Json> jsonLines(const std::string& text) {
    std::vector<Json> objects;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        objects.push_back(Json::parse(line));
    }
    return objects;
}

std::vector<Json> ofType(std::vector<Json> events, const std::string& type) {
    std::erase_if(events, [&](const Json& event) { return event.at("type") != type; });
    return events;
}

std::string losses(const Json& released, const Json& now, const std::string& path) {
    std::string found;
    if (released.is_object() && now.is_object()) {
        for (const auto& field : released.items()) {
            const auto below = path + '/' + field.key();
            found += now.contains(field.key()) ? losses(field.value(), now[field.key()], below)
                                               : below + " is missing\n";
        }
    } else if (released.is_array() && now.is_array() && released.size() == now.size()) {
        for (std::size_t at = 0; at < released.size(); ++at) {
            found += losses(released[at], now[at], path + '/' + std::to_string(at));
        }
    } else if (released != now) {
        found = path + " was " + released.dump() + " and is " + now.dump() + '\n';
    }
    return found;
}

} // namespace rankdbg::test::released
