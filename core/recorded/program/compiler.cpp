#include "core/recorded/program/compiler.h"

#include "core/recorded/program/child.h"
#include "core/recorded/program/diagnostics.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>
#include <QThread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

namespace sortscope {
namespace {

using Words = std::vector<std::string>;

constexpr double compileSeconds = 120;
constexpr int mostCachedHeaders = 12;

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

Words split(const char* options) {
    Words words;
    for (const QString& word : QString(options).split(' '))
        words.push_back(word.toStdString());
    return words;
}

/// Those that a precompiled header must share with its users.
Words languageOptions(const ProgramJob& job, const SourceUnit& unit) {
    // Not optimised, so that every access in the source stays one; as lenient as nvcc and GCC are.
    Words words = split("-O0 -Xclang -disable-O0-optnone -fPIC -gline-tables-only -fdebug-compilation-dir=. "
                        "-fno-discard-value-names -fno-stack-protector -fno-omit-frame-pointer -fno-caret-diagnostics "
                        "-fno-color-diagnostics -w -Wno-return-type -isystem");
    words.push_back(helperFolder() / "include");
    if (unit.language == SourceUnit::Language::C)
        return words + split("-std=gnu11 -fcommon -Wno-implicit-function-declaration -Wno-implicit-int "
                             "-Wno-int-conversion -Wno-incompatible-pointer-types");
    words.push_back("-std=gnu" + job.standard.substr(1));
    words = words + split("-fno-strict-return -fno-threadsafe-statics -Wno-narrowing -Wno-register "
                          "-Wno-reserved-user-defined-literal -Wno-non-pod-varargs -Wno-address-of-temporary "
                          "-Wno-dynamic-exception-spec");
    if (unit.isFromVisualStudio)
        words = words + split("-fms-compatibility -fms-compatibility-version=19.29 -fgnuc-version=4.2.1 "
                              "-fno-delayed-template-parsing -D__STDC__");
    // Both sides are one program, and where they differ the kernels' is shown.
    return unit.language == SourceUnit::Language::Cpp
               ? words
               : words + split("-D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDA_ARCH__=900");
}

/// Reading the library's headers is most of a build, so each set of them is compiled once, into the user's cache.
class Preamble {
public:
    Preamble(const ProgramJob& job, const SourceUnit& unit) : options_(languageOptions(job, unit)) {
        if (unit.language == SourceUnit::Language::Cuda)
            text_ = fmt::format("#include \"{}\"\n", (helperFolder() / "include/cuda_runtime.h").string());
        for (const std::string& header : unit.libraryHeaders)
            text_ += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
        if (unit.isFromVisualStudio)
            for (const char* header : {"algorithm", "cstdint", "cstring", "ctime", "functional", "iterator", "limits",
                                       "memory", "numeric", "optional", "stdexcept", "string"})
                text_ += fmt::format("#include <{}>\n", header);
        // These change what the library's headers mean.
        for (const std::string& define : job.defines)
            if (define.starts_with('_') || define.starts_with("NDEBUG"))
                options_.push_back("-D" + define);
        QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/sortscope/headers");
        if (!cache.mkpath(".") || !QFileInfo(cache.path()).isWritable())
            cache.setPath(QString::fromStdString(unit.copy.parent_path()));
        const std::string key = fmt::format("{} {} {}", SORTSCOPE_CLANG, fmt::join(options_, " "), text_);
        header_ = cache.filePath(QCryptographicHash::hash(key.c_str(), QCryptographicHash::Sha1).toHex() + ".h");
    }

    /// The options with which a unit starts from it. `isStale` says that a header has changed since it was made.
    Words prepare(bool isStale, const Progress& progress) const {
        QFile compiled(header_ + ".pch");
        if (isStale || !compiled.exists())
            compile(progress);
        // The ones that were used last stay.
        if (compiled.open(QIODevice::ReadOnly))
            compiled.setFileTime(QDateTime::currentDateTime(), QFileDevice::FileModificationTime);
        return options_ +
               Words{"-Xclang", "-fmodules-validate-system-headers", "-include-pch", compiled.fileName().toStdString()};
    }

private:
    void compile(const Progress& progress) const {
        const QFileInfoList cached = QFileInfo(header_).dir().entryInfoList({"*.pch"}, QDir::Files, QDir::Time);
        for (const QFileInfo& old : cached.mid(mostCachedHeaders - 1)) {
            QFile::remove(old.filePath());
            QFile::remove(old.filePath().chopped(4));
        }
        if (QSaveFile file(header_); !QFile::exists(header_) && file.open(QIODevice::WriteOnly)) {
            file.write(text_.c_str());
            file.commit();
        }
        const std::string header = header_.toStdString();
        ChildProcess clang;
        clang.start(SORTSCOPE_CLANG, options_ + Words{"-fpch-instantiate-templates", "-c", "-x", "c++-header", header,
                                                      "-o", header + ".pch"});
        clang.wait(compileSeconds, progress);
        if (clang.exitStatus() != 0)
            throw SystemError(fmt::format("{} cannot compile the standard library's headers: {}", SORTSCOPE_CLANG,
                                          clang.output().substr(0, 2000)));
    }

    Words options_;
    std::string text_;
    QString header_;
};

std::string bitcodeOf(const SourceUnit& unit) {
    return unit.copy.string() + ".bc";
}

void startCompiling(ChildProcess& clang, const ProgramJob& job, const ProgramSources& sources, const SourceUnit& unit,
                    bool isStale, const Progress& progress) {
    const bool isC = unit.language == SourceUnit::Language::C;
    Words words = isC ? languageOptions(job, unit) : Preamble(job, unit).prepare(isStale, progress);
    for (const std::string& define : job.defines)
        words.push_back("-D" + define);
    // For a header whose name comes from a macro.
    words = words + Words{"-iquote", std::filesystem::absolute(sources.files.front().name).parent_path()};
    for (const std::string& folder : job.includeFolders)
        words = words + Words{"-idirafter", folder};
    clang.start(SORTSCOPE_CLANG,
                words + Words{"-emit-llvm", "-c", "-x", isC ? "c" : "c++", unit.copy, "-o", bitcodeOf(unit)});
}

} // namespace

std::vector<std::string> compileUnits(const ProgramJob& job, const ProgramSources& sources, const Progress& progress) {
    std::deque<ChildProcess> compilers;
    std::vector<std::string> paths;
    std::string printed;
    for (const SourceUnit& unit : sources.units) {
        while (compilers.size() < std::min(sources.units.size(), paths.size() + QThread::idealThreadCount())) {
            const SourceUnit& next = sources.units[compilers.size()];
            startCompiling(compilers.emplace_back(), job, sources, next, false, progress);
        }
        ChildProcess* clang = &compilers[paths.size()];
        clang->wait(compileSeconds, progress);
        std::deque<ChildProcess> again;
        const auto retryOn = [&](const char* errors, const SourceUnit& changed, bool isStale) {
            if (!QString::fromStdString(clang->output()).contains(QRegularExpression(errors)))
                return;
            startCompiling(*(clang = &again.emplace_back()), job, sources, changed, isStale, progress);
            clang->wait(compileSeconds, progress);
        };
        constexpr const char* staleErrors = "precompiled|PCH file|AST file";
        retryOn(staleErrors, unit, true);
        SourceUnit lenient = unit;
        lenient.isFromVisualStudio = true;
        retryOn("cannot jump from this goto|in namespace 'std'", lenient, false);
        retryOn(staleErrors, lenient, true);
        if (clang->limitReached())
            printed += "error: the compiler was stopped, since it needed more than 2 minutes or 4 GiB\n";
        if (clang->exitStatus() != 0)
            printed += clang->output() + '\n';
        paths.push_back(bitcodeOf(unit));
    }
    if (!printed.empty())
        throw BuildError(readDiagnostics(printed, sources));
    return paths;
}

} // namespace sortscope
