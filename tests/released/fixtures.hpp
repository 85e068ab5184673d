// The files of a release, and the comparison that they must pass. These tests read JSON by themselves, so
// that a change to our own types cannot change both sides at once.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace rankdbg::test::released {

using Json = nlohmann::json;

std::string fixturePath(const std::string& name);
std::string fixtureText(const std::string& name);
std::vector<Json> jsonLines(const std::string& text);
std::vector<Json> ofType(std::vector<Json> events, const std::string& type);

// One line for each value of `released` that `now` lacks or has changed. An object may gain fields. A list
// keeps its length and order.
std::string losses(const Json& released, const Json& now, const std::string& path = "");

} // namespace rankdbg::test::released
