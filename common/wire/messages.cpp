#include "wire/messages.hpp"

#include "wire/contact.hpp"
#include "wire/safe_unpack.hpp"

namespace rankdbg::wire {

template <class Message>
std::string encode(const Message& message) {
    return codec::pack(message);
}

template <class Message>
Result<Message> decode(std::string_view bytes) {
    return safeUnpack<Message>(bytes);
}

template std::string encode(const Up&);
template std::string encode(const Down&);
template std::string encode(const Contact&);
template Result<Up> decode(std::string_view);
template Result<Down> decode(std::string_view);
template Result<Contact> decode(std::string_view);

} // namespace rankdbg::wire
