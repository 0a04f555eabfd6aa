#pragma once

#include "core/recorded/gpu/launch_log.h"

#include <string>
#include <string_view>

namespace sortscope::watched {

/// The recorder gives up, and the program goes on.
struct Failure {
    Stop stop = Stop::Failed;
    std::string text;
};

/// This process's log. Every call may throw Failure.
class LogFile {
public:
    explicit LogFile(const std::string& folder);

    Header& header() { return *header_; }
    u64 bytes() const { return bytes_; }

    template <class Record>
    void add(RecordKind kind, const Record& record, std::string_view rest = {}) {
        append(kind, {reinterpret_cast<const char*>(&record), sizeof record}, rest);
    }

private:
    void append(RecordKind kind, std::string_view record, std::string_view rest);
    void write(std::string_view bytes);

    int file_ = -1;
    Header* header_ = nullptr;
    u64 bytes_ = 0;
};

} // namespace sortscope::watched
