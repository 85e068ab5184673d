#include "session/launch/contact_setup.hpp"

#include "io/files.hpp"
#include "io/process_facts.hpp"

#include "io/gdb_program.hpp"
#include <unistd.h>

#include <fmt/core.h>

namespace rankdbg::session {

Result<wire::Contact> openContact(const Options& options, NodeLinks& nodes, bool otherHosts) {
    const auto gdb = io::findProgram(options.gdb);
    const bool named = options.gdb != Options().gdb;
    if (!gdb && (named || !io::carriedGdb()) && options.modules.empty() &&
        !options.script) { // which may bring it
        return fail(
            fmt::format("Cannot find GDB: there is no program {}. Install GDB or load its module, or name "
                        "it with --gdb PATH.",
                        options.gdb));
    }
    wire::Contact contact{.host = io::hostName(),
                          .key = wire::randomHex(32),
                          .graceSeconds = options.lostGraceSeconds,
                          .gdb = options.modules.empty() ? gdb.value_or(options.gdb) : options.gdb,
                          .gdbIsNamed = named,
                          .ranksPerGdb = options.ranksPerGdb,
                          .patches = options.patches,
                          .debugsAll = !options.ranks && !options.program && options.nth == 1,
                          .logDirectory = options.logDirectory,
                          .shellStack = io::limitsOf(::getpid())["stack size"]};
    const bool everywhere = options.listenEverywhere.value_or(otherHosts);
    return nodes.listen(contact.key, !everywhere, contact.graceSeconds).map([&](int port) {
        contact.port = port;
        contact.addresses = everywhere ? wire::localAddresses() : std::vector<std::string>();
        return contact;
    });
}

} // namespace rankdbg::session
