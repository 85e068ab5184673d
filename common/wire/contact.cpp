#include "wire/contact.hpp"

#include "io/files.hpp"
#include "wire/messages.hpp"

#include <array>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <openssl/rand.h>
#include <stdexcept>

namespace rankdbg::wire {

Result<> writeContact(const std::string& path, const Contact& contact) {
    return io::writePrivateFile(path, encode(contact));
}

Result<Contact> readContact(const std::string& path) {
    const auto bytes = io::readFile(path);
    if (!bytes) {
        return fail(fmt::format("{} Either the session has ended, or {} does not share that folder: then set "
                                "RANKDBG_STATE_DIR to a folder that every node can read.",
                                bytes.error().message, io::hostName()));
    }
    auto contact = decode<Contact>(*bytes);
    if (!contact || contact->version != RANKDBG_VERSION) {
        return fail(fmt::format("{} has rankdbg {}, which is not the version of the session. Use one "
                                "installation on every node.",
                                io::hostName(), RANKDBG_VERSION));
    }
    return contact;
}

std::string randomHex(std::size_t bytes) {
    std::vector<unsigned char> random(bytes);
    if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
        throw std::runtime_error("The system gives no random numbers");
    }
    std::string hex;
    for (const unsigned char byte : random) {
        hex += fmt::format("{:02x}", byte);
    }
    return hex;
}

std::vector<std::string> localAddresses() {
    ifaddrs* interfaces = nullptr;
    if (::getifaddrs(&interfaces) != 0) {
        return {};
    }
    std::vector<std::string> addresses;
    for (const auto* entry = interfaces; entry != nullptr; entry = entry->ifa_next) {
        const int family = entry->ifa_addr != nullptr ? entry->ifa_addr->sa_family : AF_UNSPEC;
        std::array<char, NI_MAXHOST> text{};
        if ((family == AF_INET || family == AF_INET6) &&
            (entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP &&
            ::getnameinfo(entry->ifa_addr, family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6),
                          text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0 &&
            !std::string_view(text.data()).starts_with("fe80:")) {
            addresses.emplace_back(text.data());
        }
    }
    ::freeifaddrs(interfaces);
    return addresses;
}

} // namespace rankdbg::wire
