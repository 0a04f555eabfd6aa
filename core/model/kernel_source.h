#pragma once

#include "core/model/frame.h"

namespace sortscope {

/// Lines of a source file, counted from 0.
struct SourceSpan {
    std::string file;
    Range lines;
};

/// The code behind a run. Any thread may ask.
class KernelSource {
public:
    virtual ~KernelSource() = default;

    /// The body of the pass's kernel, or the host loop for pass 0.
    virtual SourceSpan find(const PassInfo& pass) const = 0;
    /// The statement that ran a step of that pass.
    virtual SourceSpan find(const PassInfo& pass, const Step& step) const = 0;
    /// Of a file that find() named.
    virtual std::string text(const std::string& file) const = 0;

    /// How this code launches the pass: "bitonicLayer<<<1, 8>>>".
    virtual std::string launchLine(const PassInfo& pass) const { return pass.launchLine(); }
    /// Where this is a plain listing: the code that really ran, which gives the same passes. Else null.
    virtual const KernelSource* tuned() const { return nullptr; }
};

} // namespace sortscope
