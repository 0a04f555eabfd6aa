#include "core/recorded/program/sources.h"

#include "core/files/input/raw_input.h"
#include "core/recorded/program/rewrite.h"

#include <QDir>
#include <QRegularExpression>
#include <QStringDecoder>

#include <fmt/format.h>

#include <fstream>

namespace sortscope {
namespace {

namespace fs = std::filesystem;

constexpr u32 mostSourceFiles = 500;

QString suffixOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path)).suffix().toLower();
}

/// As Windows would find it, whatever the case of its letters. Empty if there is none.
fs::path findBelow(fs::path folder, const fs::path& name) {
    std::error_code ignored;
    for (const fs::path& part : name) {
        fs::path next = folder / part;
        if (!fs::exists(next, ignored))
            for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", ignored))
                if (qstricmp(entry.path().filename().c_str(), part.c_str()) == 0)
                    next = folder / entry.path().filename();
        folder = next;
    }
    return fs::is_regular_file(folder, ignored) ? folder : fs::path();
}

/// The same for all names of one file.
fs::path placeOf(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

/// For a #line directive.
std::string quotedName(const std::string& name) {
    std::string text;
    for (const char letter : name)
        text += isalnum(static_cast<u8>(letter)) ? std::string(1, letter)
                                                 : fmt::format("\\{:03o}", static_cast<u8>(letter));
    return '"' + text + '"';
}

class SourceGatherer {
public:
    SourceGatherer(const ProgramJob& job, fs::path folder) : job_(job), folder_(std::move(folder)) {}

    ProgramSources run() {
        for (const std::string& path : job_.paths)
            add(path);
        const std::size_t named = sources_.files.size();
        for (u32 file = 0; file < sources_.files.size(); ++file)
            writeCopy(file);
        for (u32 file = 0; file < named; ++file)
            if (!QStringList{"h", "cuh", "hpp"}.contains(suffixOf(sources_.files[file].name)) || named == 1)
                sources_.units.push_back(unitOf(file));
        return std::move(sources_);
    }

private:
    struct Details {
        /// As it was read. The file's own text is made valid UTF-8, which may change its strings.
        std::string text;
        std::set<u32> included;
        std::set<std::string> libraryHeaders;
    };

    fs::path copyOf(u32 file) const { return folder_ / fmt::format("{}.txt", file); }

    u32 add(const std::string& path) {
        const fs::path place = placeOf(path);
        const auto [known, isNew] = numbers_.try_emplace(place, details_.size());
        if (!isNew)
            return known->second;
        const auto given =
            std::ranges::find_if(job_.texts, [&](const auto& entry) { return placeOf(entry.first) == place; });
        const RawInput input = given != job_.texts.end() ? RawInput::memory(given->second, path) : RawInput::file(path);
        if ((bytes_ += input.bytes().size()) > mostSourceBytes || details_.size() == mostSourceFiles)
            throw input.error("a program may have up to 8 MiB of source in 500 files, and with this one it has more");
        details_.push_back({sourceText(input.bytes())});
        if (contains(details_.back().text, '\0'))
            throw input.error("this is not source code. `sortscope record` follows a program that is already built");
        sources_.files.push_back({path, QString::fromStdString(details_.back().text).toStdString()});
        return known->second;
    }

    std::string resolve(u32 file, const Inclusion& inclusion) {
        std::string name = inclusion.name;
        std::ranges::replace(name, '\\', '/');
        const auto leaveOut = [&] {
            sources_.includesGpuLibrary = true;
            return std::string();
        };
        if (name.starts_with("thrust/") || name.starts_with("cub/"))
            return leaveOut();
        std::vector<fs::path> folders(job_.includeFolders.begin(), job_.includeFolders.end());
        // A makefile's -I for the Toolkit would bring in headers that only nvcc can read.
        std::erase_if(folders, [](const fs::path& folder) { return !findBelow(folder, "crt/host_defines.h").empty(); });
        if (inclusion.isQuoted)
            folders.insert(folders.begin(), fs::path(sources_.files[file].name).parent_path());
        for (const fs::path& folder : folders) {
            const bool isGiven = job_.texts.contains((folder / name).lexically_normal());
            if (const fs::path found = isGiven ? folder / name : findBelow(folder, name); !found.empty()) {
                const u32 header = add(found.lexically_normal());
                details_[file].included.insert(header);
                return '"' + copyOf(header).filename().string() + '"';
            }
        }
        if (name.starts_with("cuda/") && !inclusion.isQuoted)
            return leaveOut();
        static const QRegularExpression standard(
            "^((?!cassert)[a-z_]+|bits/"
            "stdc\\+\\+\\.h|(helper_cuda|helper_functions|cooperative_groups|curand|curand_kernel)\\.h)$");
        if (matches(standard, name))
            details_[file].libraryHeaders.insert(name);
        return inclusion.isQuoted ? '"' + name + '"' : '<' + name + '>';
    }

    void writeCopy(u32 file) {
        const std::string source = details_[file].text;
        const std::string text =
            rewriteCuda(source, [&](const Inclusion& inclusion) { return resolve(file, inclusion); });
        std::ofstream copy(copyOf(file), std::ios::binary);
        if (!(copy << "#line 1 " << quotedName(sources_.files[file].name) << '\n' << text << '\n').flush())
            throw SystemError(fmt::format("cannot write in the temporary folder {}", folder_.string()));
    }

    SourceUnit unitOf(u32 file) const {
        SourceUnit unit{.copy = copyOf(file)};
        std::vector<u32> reached = {file};
        bool usesCuda = false;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const Details& details = details_[reached[next]];
            unit.libraryHeaders.insert(details.libraryHeaders.begin(), details.libraryHeaders.end());
            usesCuda |= contains(details.text, "__global__") || contains(details.text, "cudaMalloc");
            for (const u32 header : details.included)
                if (std::ranges::find(reached, header) == reached.end())
                    reached.push_back(header);
        }
        const QString suffix = suffixOf(sources_.files[file].name);
        if (suffix != "cu" && !usesCuda)
            unit.language = suffix == "c" ? SourceUnit::Language::C : SourceUnit::Language::Cpp;
        return unit;
    }

    const ProgramJob& job_;
    fs::path folder_;
    ProgramSources sources_;
    std::vector<Details> details_;
    std::map<fs::path, u32> numbers_;
    u64 bytes_ = 0;
};

} // namespace

bool isProgramFile(const std::string& path) {
    return QStringList{"cu", "cuh", "c", "cc", "cpp", "cxx", "h", "hpp"}.contains(suffixOf(path));
}

bool areProgram(const std::vector<std::string>& paths) {
    if (paths.empty() || !std::ranges::all_of(paths, isProgramFile))
        return false;
    QFile file(QString::fromStdString(paths.front()));
    return paths.size() > 1 || suffixOf(paths.front()).startsWith("cu") ||
           (file.open(QIODevice::ReadOnly) && file.read(mostSourceBytes).contains("__global__"));
}

std::string sourceText(std::string_view bytes) {
    QByteArray text(bytes.data(), std::ssize(bytes));
    if (const auto encoding = QStringConverter::encodingForData(text))
        text = QString(QStringDecoder(*encoding)(text)).toUtf8();
    return text.replace("\r\n", "\n").replace('\r', '\n').toStdString();
}

ProgramSources gatherSources(const ProgramJob& job, const fs::path& folder) {
    return SourceGatherer(job, folder).run();
}

} // namespace sortscope
