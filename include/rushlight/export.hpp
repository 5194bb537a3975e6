#pragma once

/// Marks what the library exports.
#if defined(_WIN32) && defined(RUSHLIGHT_BUILDING)
#define RUSHLIGHT_API __declspec(dllexport)
#elif defined(_WIN32)
#define RUSHLIGHT_API
#else
#define RUSHLIGHT_API __attribute__((visibility("default")))
#endif
