// The calls that read types, memory and symbols.

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/gdb.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {

Task<Result<std::string>> Gdb::console(ThreadId thread, std::string line) {
    const auto reply = co_await connection_->send(Command::console(line).on(thread));
    co_return reply.map([](const Reply& done) { return done.console; });
}

Task<Result<std::string>> Gdb::runForUser(Context context, std::string line) {
    readNewLibraries(true); // it may move a thread
    const auto reply = co_await connection_->send(Command::console(line).in(context));
    co_return reply.map([](const Reply& done) { return done.console + done.log; });
}

Task<Result<std::string>> Gdb::typeOf(Context context, std::string expression, bool unrolled) {
    // In parentheses, or a leading / would be an option.
    const auto line = (unrolled ? "ptype (" : "whatis (") + expression + ')';
    const auto reply = co_await connection_->send(Command::console(line).in(context));
    co_return reply.map([](const Reply& done) {
        std::string_view type = done.console;
        type.remove_prefix(type.starts_with("type = ") ? 7 : 0);
        if (const auto end = type.find("*/\n"); type.starts_with("/* real type") && end != type.npos) {
            type.remove_prefix(end + 3);
        }
        return std::string(trim(type));
    });
}

Task<bool> Gdb::hasSymbol(ThreadId thread, std::string name) {
    co_return (co_await connection_->send(Command::console("info address " + name).on(thread))).has_value();
}

Task<std::optional<Address>> Gdb::functionStart(ThreadId thread, Address address) {
    const auto command = Command::console(fmt::format("info symbol {:#x}", address)).on(thread);
    const auto reply = co_await connection_->send(command);
    const auto words = split(reply ? std::string_view(reply->console) : "", ' '); // halo + 16 in section ...
    if (words.size() < 3 || words[0] == "No") {
        co_return std::nullopt;
    }
    co_return address - static_cast<Address>(words[1] == "+" ? parseInt(words[2]).value_or(0) : 0);
}

Task<Result<>> Gdb::writeMemory(ThreadId thread, Address address, std::string_view bytes) {
    auto arguments = fmt::format("{:#x} ", address);
    for (const char byte : bytes) {
        arguments += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    }
    return done(connection_->send(Command("-data-write-memory-bytes").on(thread).word(arguments)));
}

Task<Result<std::string>> Gdb::readMemory(ThreadId thread, Address address, std::size_t size) {
    const auto range = fmt::format("{:#x} {}", address, size);
    const auto reply = co_await connection_->send(Command("-data-read-memory-bytes").on(thread).word(range));
    std::string bytes;
    if (reply && reply->fields.list("memory").size() == 1) {
        const auto digits = reply->fields.list("memory").front().string("contents").value_or("");
        for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
            bytes += static_cast<char>(parseInt(std::string_view(digits).substr(at, 2), 16).value_or(0));
        }
    }
    if (bytes.size() != size) {
        co_return fail(fmt::format("Cannot read {} bytes at address {:#x}.", size, address));
    }
    co_return bytes;
}

} // namespace rankdbg::mi
