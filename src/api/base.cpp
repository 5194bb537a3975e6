// The C API's errors, warnings and images.
#include <atomic>

#include "api/boundary.hpp"
#include "api/descriptors.hpp"

namespace rushlight::c {
namespace {

// Not a string, so that keeping a message cannot fail.
thread_local std::array<char, 2048> last_error{};

rush_result keep(rush_result result, std::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return result;
}

rush_result result_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument: return RUSH_INVALID_ARGUMENT;
    case ErrorCode::invalid_id: return RUSH_INVALID_ID;
    case ErrorCode::in_use: return RUSH_IN_USE;
    case ErrorCode::file: return RUSH_FILE;
    case ErrorCode::format: return RUSH_FORMAT;
    case ErrorCode::limit: return RUSH_LIMIT;
    case ErrorCode::no_device: return RUSH_NO_DEVICE;
    case ErrorCode::out_of_memory: return RUSH_OUT_OF_MEMORY;
    case ErrorCode::device: return RUSH_DEVICE;
    default: return RUSH_INTERNAL;
  }
}

}  // namespace

rush_result result_of_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return keep(result_of(error.code()), error.what());
  } catch (const Cancelled&) {
    return keep(RUSH_CANCELLED, "the render was cancelled");
  } catch (const std::bad_alloc&) {
    return keep(RUSH_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return keep(RUSH_INTERNAL, error.what());
  } catch (...) {
    return keep(RUSH_INTERNAL, "an unknown failure");
  }
}

std::uint64_t next_handle() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

Image to_image(const char* name, const rush_image& image) {
  return at_place(name, [&] {
    check_between("type", image.type, RUSH_UINT8, RUSH_FLOAT32);
    required("data", image.data);
    Image copy({image.size[0], image.size[1]}, image.channels, static_cast<PixelType>(image.type));
    std::memcpy(copy.bytes().data(), image.data, copy.bytes().size());
    return copy;
  });
}

rush_image view_of(const Image& image) {
  return {image.bytes().data(), {image.width(), image.height()}, image.channels(), static_cast<int>(image.type())};
}

}  // namespace rushlight::c

using namespace rushlight;
using namespace rushlight::c;

const char* rush_last_error() {
  return last_error.data();
}

const char* rush_version() {
  return RUSHLIGHT_VERSION;
}

rush_result rush_set_warning_handler(rush_warning_handler handler, void* user) {
  return guard([&] {
    const auto pass_on = [=](std::string_view message) { handler(user, std::string(message).c_str()); };
    set_warning_handler(handler ? WarningHandler(pass_on) : nullptr);
  });
}
