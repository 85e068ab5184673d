// Reads what another process has sent. Slow to compile: include it in .cpp files only.
#pragma once

#include "base/json_codec.hpp"

namespace rankdbg::wire {

// The library reads MessagePack by recursion, so a deeply nested frame would overflow the stack.
class DepthCheck final : public nlohmann::json_sax<codec::Json> {
public:
    bool start_object(std::size_t /*size*/) override { return ++depth_ < deepest; }
    bool start_array(std::size_t /*size*/) override { return ++depth_ < deepest; }
    bool end_object() override { return --depth_ >= 0; }
    bool end_array() override { return --depth_ >= 0; }
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& /*value*/) override { return true; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const codec::Json::exception& /*error*/) override {
        return false;
    }

private:
    static constexpr int deepest = 32;
    int depth_ = 0;
};

template <class Message>
Result<Message> safeUnpack(std::string_view bytes) {
    if (DepthCheck check; !codec::Json::sax_parse(bytes, &check, codec::Json::input_format_t::msgpack)) {
        return fail("it is damaged");
    }
    return codec::unpack<Message>(bytes);
}

} // namespace rankdbg::wire
