#include "core/files/lesson/generated_keys.h"

#include "core/base/error.h"
#include "core/files/lesson/checksum.h"
#include "core/keys/generate.h"

namespace sortscope {

std::shared_ptr<const Dataset> GeneratedKeys::get() const {
    std::unique_lock lock(mutex_);
    if (auto keys = inUse_.lock())
        return keys;
    lock.unlock();
    auto keys = std::make_shared<Dataset>(generate(recipe.shape, recipe.n, recipe.type, recipe.seed));
    if (checksum_ && *checksum_ != checksumOf(keys->keys))
        throw InputError("the lesson's " + keys->name + " do not match their checksum");
    if (!name_.empty())
        keys->name = name_;
    lock.lock();
    inUse_ = keys;
    return keys;
}

bool GeneratedKeys::areAtHand() const {
    const std::scoped_lock lock(mutex_);
    return !inUse_.expired();
}

} // namespace sortscope
