#pragma once

#include <stdexcept>

namespace sortscope {

/// A failure whose message is written for the user: it names the cause and the place.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Bad input or usage. Exit status 2.
struct InputError : Error {
    using Error::Error;
};

/// The system let us down: a full disk, too little memory, a missing program. Exit status 3.
struct SystemError : Error {
    using Error::Error;
};

/// The GPU is missing, failed or ran out of memory. The same run can go on with the CPU backend.
struct DeviceError : SystemError {
    using SystemError::SystemError;
};

/// Thrown out of long work that was asked to stop. Whatever threw it stays usable.
struct Cancelled : std::exception {};

} // namespace sortscope
