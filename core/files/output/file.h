#pragma once

#include "core/base/ints.h"

#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

class QFileDevice;
class QIODevice;

// The guard that every write goes through.

namespace sortscope {

/// What an output may take the place of.
enum class Replacing : u8 {
    NoInput,
    /// For an editor that saves a document over the file that it came from.
    EvenAnInput,
};

/// A file that appears whole or not at all: until commit(), whatever stood at the path stays as it was.
/// Every call throws SystemError, naming the file and the cause.
class OutputFile {
public:
    /// "-" is standard output. Throws InputError for a file that this process has read.
    explicit OutputFile(const std::string& path, Replacing replacing = Replacing::NoInput);
    ~OutputFile();

    /// On any thread of this process.
    static bool isAnyOpen();

    void write(std::string_view bytes);
    /// For QImageWriter, QPdfWriter and their like. A write that fails there is reported by commit().
    QIODevice& device();
    void commit();

private:
    friend class OutputFiles;

    /// Puts the bytes on the disk, still under no name. A disk that is full says so here at the latest.
    void settle();
    [[noreturn]] void fail() const;

    std::string name_;
    /// The file that commit() makes or replaces, past any links. Empty for a stream, which is written to in place.
    std::filesystem::path target_;
    std::unique_ptr<QFileDevice> file_;
};

/// Replaces the file with these bytes, whole or not at all.
void writeFile(const std::string& path, std::string_view bytes, Replacing replacing = Replacing::NoInput);

/// Files that belong together, such as an exam and its key: all of them appear, or none.
class OutputFiles {
public:
    /// Opens them all, so that a name that will not do is refused before the work. `outdated` files go when these come.
    explicit OutputFiles(const std::vector<std::string>& paths, std::vector<std::string> outdated = {});

    OutputFile& operator[](std::size_t index) { return files_[index]; }
    void commit();

private:
    std::deque<OutputFile> files_;
    std::vector<std::string> outdated_;
};

} // namespace sortscope
