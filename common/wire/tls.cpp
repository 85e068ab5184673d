#include "wire/link.hpp"

#include "base/durations.hpp"
#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>

namespace rankdbg::wire {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

constexpr std::string_view identity = "rankdbg";

// With OpenSSL's defaults a client accepts a server that has only a self-signed certificate. So this
// trusts no certificate, and a link also checks that its handshake used the key.
class Keyed {
public:
    explicit Keyed(std::string key) : key_(std::move(key)) {
        auto* native = context.native_handle();
        SSL_CTX_set_ciphersuites(native, "TLS_AES_128_GCM_SHA256");
        // A system may prefer P-384, which takes 20 times as long. One in FIPS mode refuses this, and keeps
        // its own.
        SSL_CTX_set1_groups_list(native, "X25519:P-256:P-384");
        ERR_clear_error();
        SSL_CTX_set_num_tickets(native, 0);
        SSL_CTX_set_ex_data(native, slot(), this);
        SSL_CTX_set_psk_server_callback(native, [](SSL* ssl, const char*, unsigned char* key, unsigned room) {
            return copyKey(ssl, key, room);
        });
        SSL_CTX_set_psk_client_callback(native, [](SSL* ssl, const char*, char* name, unsigned nameRoom,
                                                   unsigned char* key, unsigned room) {
            name[identity.copy(name, nameRoom - 1)] = '\0';
            return copyKey(ssl, key, room);
        });
    }

    asio::ssl::context context{asio::ssl::context::tlsv13};

private:
    static int slot() {
        static const int index = SSL_CTX_get_ex_new_index(0, nullptr, nullptr, nullptr, nullptr);
        return index;
    }

    static unsigned copyKey(SSL* ssl, unsigned char* key, unsigned room) {
        const auto& own = static_cast<Keyed*>(SSL_CTX_get_ex_data(SSL_get_SSL_CTX(ssl), slot()))->key_;
        const auto length = std::min<std::size_t>(own.size(), room);
        std::copy_n(own.begin(), length, key);
        return static_cast<unsigned>(length);
    }

    std::string key_;
};

// One handler type for every operation: each further type costs seconds of compile time.
using Handler = std::function<void(ErrorCode, std::size_t)>;

class TlsLink : public Link, public std::enable_shared_from_this<TlsLink> {
public:
    TlsLink(io::Loop& loop, std::shared_ptr<Keyed> keyed)
        : keyed_(std::move(keyed)), stream_(loop.context(), keyed_->context), deadline_(loop) {}

    tcp::socket& socket() { return stream_.next_layer(); }
    void limitHandshake(io::Duration limit = durations::handshake) {
        deadline_.start(std::min<io::Duration>(limit, durations::handshake), [this] { close(); });
    }

    void handshake(asio::ssl::stream_base::handshake_type side, std::function<void(Result<>)> done) {
        ErrorCode ignored;
        std::ignore = socket().set_option(tcp::no_delay(true), ignored);
        stream_.async_handshake(side, [self = shared_from_this(), done = std::move(done)](ErrorCode error) {
            self->deadline_.cancel();
            const bool proved = !error && SSL_session_reused(self->stream_.native_handle()) == 1;
            done(proved ? Result<>() : fail("it did not prove the session's key"));
        });
    }

    void start(Listener listener) override {
        listener_ = std::move(listener);
        read();
    }

    void send(std::string_view frame) override {
        if (closed_) {
            return;
        }
        for (const unsigned shift : {24U, 16U, 8U, 0U}) {
            queue_ += static_cast<char>(frame.size() >> shift);
        }
        queue_ += frame;
        if (writing_.empty()) {
            write();
        }
    }

    [[nodiscard]] std::size_t queued() const override { return queue_.size() + writing_.size(); }

    void close() override {
        closed_ = true;
        ErrorCode ignored;
        std::ignore = socket().close(ignored);
    }

private:
    void read() {
        const Handler handler = [self = shared_from_this()](ErrorCode error, std::size_t count) {
            if (error) {
                self->lose(error == asio::error::timed_out ? "the network stopped answering"
                                                           : "the connection closed");
                return;
            }
            self->received_.append(self->chunk_.data(), count);
            self->deliver();
        };
        stream_.async_read_some(asio::buffer(chunk_), handler);
    }

    void deliver() {
        std::string_view rest = received_;
        while (!closed_ && rest.size() >= 4) {
            std::size_t length = 0;
            for (const char byte : rest.substr(0, 4)) {
                length = length << 8U | static_cast<unsigned char>(byte);
            }
            if (length > largestFrame) {
                lose("it sent a message that is too large");
            }
            if (closed_ || rest.size() - 4 < length) {
                break;
            }
            listener_.onFrame(rest.substr(4, length));
            rest.remove_prefix(4 + length);
        }
        received_.erase(0, received_.size() - rest.size());
        if (!closed_) {
            read();
        }
    }

    void write() {
        writing_ = std::exchange(queue_, {});
        const Handler handler = [self = shared_from_this()](ErrorCode error, std::size_t) {
            // The reader reports a broken link, after the frames that came before the break.
            if (error || self->closed_) {
                return;
            }
            self->writing_.clear();
            if (!self->queue_.empty()) {
                self->write();
            } else if (self->listener_.onDrained) {
                self->listener_.onDrained();
            }
        };
        asio::async_write(stream_, asio::buffer(writing_), handler);
    }

    void lose(const std::string& reason) {
        if (!closed_) {
            close();
            listener_.onClosed(reason);
        }
    }

    std::shared_ptr<Keyed> keyed_;
    asio::ssl::stream<tcp::socket> stream_;
    io::Timer deadline_;
    Listener listener_;
    std::array<char, 16384> chunk_{};
    std::string received_;
    std::string queue_;
    std::string writing_;
    bool closed_ = false;
};

class TlsServer : public Server {
public:
    TlsServer(io::Loop& loop, const std::string& key, bool loopbackOnly, OnLink onLink)
        : loop_(loop), keyed_(std::make_shared<Keyed>(key)), acceptor_(loop.context()), pause_(loop),
          onLink_(std::make_shared<OnLink>(std::move(onLink))) {
        // One IPv6 socket serves IPv4 too, where the kernel has IPv6.
        if (ErrorCode missing; !loopbackOnly && !acceptor_.open(tcp::v6(), missing)) {
            acceptor_.set_option(asio::ip::v6_only(false));
            acceptor_.bind({tcp::v6(), 0});
        } else {
            acceptor_.open(tcp::v4());
            acceptor_.bind(
                {loopbackOnly ? asio::ip::address_v4::loopback() : asio::ip::address_v4::any(), 0});
        }
        acceptor_.listen();
        accept();
    }

    [[nodiscard]] int port() const override { return acceptor_.local_endpoint().port(); }

private:
    void accept() {
        auto link = std::make_shared<TlsLink>(loop_, keyed_);
        acceptor_.async_accept(link->socket(), [this, link, alive = std::weak_ptr(onLink_)](ErrorCode error) {
            if (alive.expired()) {
                return;
            }
            if (error) { // out of descriptors: strangers' handshakes will time out and free some
                pause_.start(durations::afterFailedAccept, [this] { accept(); });
                return;
            }
            link->limitHandshake();
            link->handshake(asio::ssl::stream_base::server, [link, alive](const Result<>& proved) {
                if (const auto onLink = alive.lock(); onLink && proved) {
                    (*onLink)(link);
                }
            });
            accept();
        });
    }

    io::Loop& loop_;
    std::shared_ptr<Keyed> keyed_;
    tcp::acceptor acceptor_;
    io::Timer pause_;
    std::shared_ptr<OnLink> onLink_;
};

struct Race {
    Promise<Result<std::shared_ptr<Link>>> winner;
    std::size_t running = 0;
    std::string failures;

    void drop(const std::string& address, const std::string& why) {
        failures += fmt::format("{}{}: {}", failures.empty() ? "" : "; ", address, why);
        if (--running == 0) {
            winner.resolve(fail(failures));
        }
    }
};

} // namespace

Result<std::unique_ptr<Server>> Server::open(io::Loop& loop, const std::string& key, bool loopbackOnly,
                                             OnLink onLink) {
    try {
        return std::make_unique<TlsServer>(loop, key, loopbackOnly, std::move(onLink));
    } catch (const boost::system::system_error& error) {
        return fail("Cannot open a port for the job to connect to: " + error.code().message() + ".");
    }
}

Task<Result<std::shared_ptr<Link>>> connect(io::Loop& loop, const Destination& destination) {
    const auto race = std::make_shared<Race>();
    const auto keyed = std::make_shared<Keyed>(destination.key);
    // The client alone: the server has no certificate, so the key is the only handshake that it can make.
    SSL_CTX_set_verify(keyed->context.native_handle(), SSL_VERIFY_PEER, nullptr);
    race->running = destination.addresses.size();
    if (destination.addresses.empty()) {
        race->winner.resolve(fail("its host has no network address"));
    }
    const auto patience = static_cast<unsigned>(destination.patience.count());
    for (const auto& address : destination.addresses) {
        ErrorCode invalid;
        const tcp::endpoint endpoint(asio::ip::make_address(address, invalid),
                                     static_cast<unsigned short>(destination.port));
        if (invalid) {
            race->drop(address, "not an IP address");
            continue;
        }
        auto link = std::make_shared<TlsLink>(loop, keyed);
        link->limitHandshake(destination.patience);
        link->socket().async_connect(endpoint, [race, link, address, patience](ErrorCode error) {
            if (error) {
                race->drop(address, error == asio::error::operation_aborted ? "no answer" : error.message());
                return;
            }
            ::setsockopt(link->socket().native_handle(), IPPROTO_TCP, TCP_USER_TIMEOUT, &patience,
                         sizeof patience);
            link->handshake(asio::ssl::stream_base::client, [race, link, address](const Result<>& proved) {
                if (!proved) {
                    race->drop(address, proved.error().message);
                } else if (race->winner.resolved()) {
                    link->close();
                } else {
                    race->winner.resolve(link);
                }
            });
        });
    }
    return race->winner.task();
}

} // namespace rankdbg::wire
