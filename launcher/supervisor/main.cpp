// rankdbg-job CONTACT_FILE

#include "supervisor/supervisor.hpp"

int main(int argc, char** argv) try {
    using namespace rankdbg;
    if (argc != 2 || argv[1][0] == '-') {
        io::writeAll(STDERR_FILENO, "rankdbg-job is a part of rankdbg, which starts it when needed.\n");
        return 2;
    }
    const auto contact = wire::readContact(argv[1]);
    if (!contact) {
        io::writeAll(STDERR_FILENO, "rankdbg: " + contact.error().message + '\n');
        return 1;
    }
    io::Loop loop;
    launcher::Supervisor supervisor(loop, *contact, argv[1]);
    return loop.run(supervisor.finished());
} catch (const std::exception& error) {
    rankdbg::io::writeAll(STDERR_FILENO, std::string("rankdbg-job: ") + error.what() + '\n');
    return 1;
}
