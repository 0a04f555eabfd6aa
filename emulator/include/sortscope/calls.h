#pragma once

// What a user's program calls in the emulator, through the headers that stand in for the Toolkit's. Both sides read
// this file, the program as C++17.

namespace __sortscope {

using Size = decltype(sizeof 0);
using Bits = unsigned long long;

struct Triple {
    unsigned x, y, z;
};

/// What a pointer's type says of an array. `type` is a KeyType, or -1; `bytes` is 0 for void.
struct Cell {
    unsigned bytes;
    int type;
};

enum Status { Success, InvalidValue, OutOfMemory, InvalidConfiguration = 9, CooperativeLaunchTooLarge = 720 };
enum Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, AnyDirection };
enum Memory { DeviceMemory, ManagedMemory, PinnedMemory };

/// The card that a program is told of. A cooperative launch that fills it still fits in the emulator.
enum Card {
    multiprocessors = 4,
    threadsPerMultiprocessor = 2048,
    threadsPerBlock = 1024,
    sharedBytesPerBlock = 48 * 1024,
    sharedBytesOnRequest = 227 * 1024,
    memoryBytes = 1 << 30,
};

/// Streams with a fixed handle. Those that a program makes count up from the last.
enum Stream : Size { defaultStream, legacyStream, perThreadStream, tailLaunch, fireAndForget, firstStream };

extern "C" {

/// `call` is the text of the call's arguments, which starts with the array's name.
int __sortscope_allocate(void** pointer, Size bytes, Memory memory, const char* call);
int __sortscope_release(const void* pointer, bool isPinned);
void __sortscope_register(const void* pointer, Size bytes);
void __sortscope_describe(const void* pointer, Cell cell);
int __sortscope_transfer(void* to, const void* from, Size bytes, Direction direction, Size stream, bool waits);
int __sortscope_set(void* to, int byte, Size bytes, Size stream);
/// Returns it, unless it is Success: then the one that was kept. It is forgotten if `clears`.
int __sortscope_error(int status, bool clears);

/// Calling a kernel only packs its arguments. This call follows, and runs it.
void __sortscope_launch(Triple grid, Triple block, Size sharedBytes, Size stream);
int __sortscope_launchKernel(const void* kernel, Triple grid, Triple block, void** arguments, Size sharedBytes,
                             Size stream, bool isCooperative);
void __sortscope_allowShared(const void* kernel, int bytes);

Size __sortscope_newStream(bool isBlocking);
/// An event is a stream that does no work, and only waits for others.
void __sortscope_order(Size earlier, Size later);
void __sortscope_awaitStream(Size stream);
void __sortscope_awaitDevice();
void __sortscope_noteTimer();

/// Returns how many threads voted.
int __sortscope_syncBlock(bool vote);
void __sortscope_syncGrid();
void __sortscope_syncWarp(unsigned mask);
Bits __sortscope_shuffle(Bits value, unsigned bytes, unsigned mask, unsigned fromLane);
/// Fills in what each lane offers, and returns the lanes that took part.
unsigned __sortscope_gather(unsigned mask, Bits value, Bits* offered);
unsigned __sortscope_ballot(unsigned mask, bool vote);
unsigned __sortscope_activeLanes();
unsigned __sortscope_lane();
/// The accesses between these two are one atomic operation.
void __sortscope_beginAtomic();
void __sortscope_endAtomic();
void __sortscope_fence();
}

} // namespace __sortscope

/// Inlined and without lines of its own, so that what it does belongs to the user's line.
#define __SORTSCOPE_INLINE __attribute__((always_inline, nodebug)) inline
