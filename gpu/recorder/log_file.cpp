#include "gpu/recorder/log_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace sortscope::watched {
namespace {

[[noreturn]] void failToWrite() {
    throw Failure{Stop::Failed, std::string("cannot write to the temporary folder: ") + std::strerror(errno)};
}

} // namespace

LogFile::LogFile(const std::string& folder) {
    std::string path = folder + "/XXXXXX";
    file_ = mkostemp(path.data(), O_CLOEXEC);
    if (file_ < 0)
        failToWrite();
    write(std::string(sizeof(Header), '\0'));
    void* const mapped = mmap(nullptr, sizeof(Header), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
    if (mapped == MAP_FAILED)
        failToWrite();
    header_ = static_cast<Header*>(mapped);
}

void LogFile::append(RecordKind kind, std::string_view record, std::string_view rest) {
    if (bytes_ + rest.size() > mostLogBytes)
        throw Failure{Stop::Full};
    const RecordHeader start{kind, static_cast<u32>(record.size() + rest.size())};
    write(std::string(reinterpret_cast<const char*>(&start), sizeof start).append(record));
    write(rest);
}

void LogFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            failToWrite();
        if (written > 0) {
            bytes.remove_prefix(written);
            bytes_ += written;
        }
    }
}

} // namespace sortscope::watched
