#include "wire/messages.hpp"

#include "base/json_codec.hpp"
#include "wire/contact.hpp"

namespace rankdbg::wire {

namespace {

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

} // namespace

template <class Message>
std::string encode(const Message& message) {
    return codec::pack(message);
}

template <class Message>
Result<Message> decode(std::string_view bytes) {
    if (DepthCheck check; !codec::Json::sax_parse(bytes, &check, codec::Json::input_format_t::msgpack)) {
        return fail("it is damaged");
    }
    return codec::unpack<Message>(bytes);
}

template std::string encode(const Up&);
template std::string encode(const Down&);
template std::string encode(const Contact&);
template Result<Up> decode(std::string_view);
template Result<Down> decode(std::string_view);
template Result<Contact> decode(std::string_view);

} // namespace rankdbg::wire
