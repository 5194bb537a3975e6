#pragma once

#include "view/backend.hpp"

// The ray tracers' `position` and `distance`, which follow from their `depth` and `id`.
namespace rushlight {

/// Whether a tracer is to draw a label: the job wants it, or one that is made from it.
bool needs_label(const Job& job, std::string_view name);

/// Adds those that the job wants, and drops the labels that were drawn only for them.
void add_positions(const Job& job, FrameResult& result);

}  // namespace rushlight
