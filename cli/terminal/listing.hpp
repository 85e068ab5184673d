// Writes each record as a line of text, or of JSON.
#pragma once

#include "api/json.hpp"
#include "base/json_codec.hpp"
#include "cli/options/arguments.hpp"
#include "cli/terminal/console.hpp"

namespace rankdbg::cli {

class Listing {
public:
    explicit Listing(const Arguments& arguments) : json_(arguments.json) {
        console_.put(json_ ? encodeEvent(event::Hello{}) + '\n' : "");
    }

    template <class Record>
    void add(std::string_view type, const Record& record, const std::string& text) {
        codec::Json object = {{"type", type}};
        codec::writeFields(object, record);
        json_ ? console_.put(codec::toLine(object) + '\n') : console_.write(text);
    }

    void say(const std::string& text) { console_.write(json_ ? "" : text); }

    int fail(const Error& error) {
        console_.write("rankdbg: " + error.message, Stream::Stderr);
        return 1;
    }

private:
    Console console_;
    bool json_;
};

} // namespace rankdbg::cli
