// What GDB says, and that any text comes back whole from the quoting that it is sent in.
#include "mi/command.hpp"
#include "mi/decode.hpp"
#include "target.hpp"

namespace {

using namespace rankdbg::mi;

struct Deaf : Observer {
    void threadStarted(InferiorId /*inferior*/, ThreadId /*thread*/) override {}
    void threadEnded(ThreadId /*thread*/) override {}
    void threadHalted(const Halt& /*halt*/) override {}
    void processEnded(InferiorId /*inferior*/, const rankdbg::Exit& /*exit*/) override {}
    void libraryLoaded(InferiorId /*inferior*/, const Library& /*library*/) override {}
    void libraryUnloaded(InferiorId /*inferior*/, const std::string& /*path*/) override {}
    void breakpointChanged(const Breakpoint& /*breakpoint*/) override {}
    void gdbEnded(const std::string& /*reason*/) override {}
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto text = textOf(data, size);
    if (const auto record = parseRecord(text)) {
        Deaf observer;
        EventDecoder(observer).decode(record->body);
    }
    const auto quoted = quote(text);
    const auto echo = parseRecord('~' + quoted);
    require(quoted.find_first_of(std::string_view("\n\r\0", 3)) == std::string::npos && echo &&
            echo->body.text == text);
    return 0;
}
