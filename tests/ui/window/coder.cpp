#include "tests/ui/window/coder.h"

#include "core/files/output/file.h"

namespace sortscope::test {
namespace {

WindowStart startOnProgram(const QStringList& paths, const QString& recoveryFolder) {
    WindowStart start = startOn();
    start.programPaths = paths;
    start.recoveryFolder = recoveryFolder;
    return start;
}

} // namespace

const QByteArray racySort = R"(#include <cstdio>
const int N = 16;

__global__ void bitonicSort(int* keys) {
  __shared__ int tile[N];
  int t = threadIdx.x;
  tile[t] = keys[t];
  __syncthreads();
  for (int size = 2; size <= N; size *= 2)
    for (int j = size / 2; j > 0; j /= 2) {
      int p = t ^ j, a = tile[t], b = tile[p];
      if (p > t && (a > b) == !(t & size)) {
        tile[t] = b;
        tile[p] = a;
      }
      // __syncthreads();
    }
  keys[t] = tile[t];
}

int main() {
  int keys[N] = {75, 37, 44, 95, 21, 59, 46, 19, 88, 32, 51, 53, 92, 20, 16, 55};
  int* d_keys;
  cudaMalloc(&d_keys, sizeof keys);
  cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
  bitonicSort<<<1, N>>>(d_keys);
  cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
  for (int key : keys)
    printf("%d ", key);
}
)";

QByteArray mendedSort() {
    return QByteArray(racySort)
        .replace("// __syncthreads", "__syncthreads")
        .replace("b = tile[p];\n", "b = tile[p];\n      __syncthreads();\n");
}

u32 lineWith(const QByteArray& source, const char* text) {
    return static_cast<u32>(source.left(source.indexOf(text)).count('\n')) + 1;
}

QString SourceFolder::write(const QString& name, const QByteArray& bytes) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("cannot write %s", qPrintable(name));
    return path(name);
}

void SourceFolder::replace(const QString& name, const QByteArray& bytes) const {
    writeFile(path(name).toStdString(), bytes.toStdString(), Replacing::EvenAnInput);
}

QByteArray SourceFolder::read(const QString& name) const {
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Coder::Coder(const QStringList& paths, const QString& recoveryFolder) : Driver(startOnProgram(paths, recoveryFolder)) {}

void Coder::retype(const QString& old, const QString& text) {
    editor().setFocus();
    editor().moveTo(0, 0);
    QVERIFY(editor().findAround(old, false));
    if (text.isEmpty())
        press("Del");
    else
        QTest::keyClicks(&editor(), text);
}

void Coder::clickNumber(u32 line) {
    editor().reveal({line, line + 1});
    QTest::mouseClick(&child(editor(), "lineNumbers"), Qt::LeftButton, {}, {10, editor().lineRect(line).top() + 4});
    settle();
}

} // namespace sortscope::test
