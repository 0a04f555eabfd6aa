#pragma once

#include <memory>
#include <string>
#include <string_view>

class QFileDevice;
class QIODevice;

namespace sortscope {

/// A file that appears whole or not at all: until commit(), whatever stood at the path stays as it was.
/// Every call throws SystemError, naming the file and the cause.
class OutputFile {
public:
    /// "-" is standard output.
    explicit OutputFile(const std::string& path);
    OutputFile(OutputFile&&) noexcept;
    ~OutputFile();

    void write(std::string_view bytes);
    /// For QImageWriter, QPdfWriter and their like. A write that fails there is reported by commit().
    QIODevice& device();
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::unique_ptr<QFileDevice> file_;
};

/// Replaces the file with these bytes, whole or not at all.
void writeFile(const std::string& path, std::string_view bytes);

} // namespace sortscope
