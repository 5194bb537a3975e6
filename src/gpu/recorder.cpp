#include "gpu/recorder.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

constexpr std::size_t uniform_alignment = 256;   // The most that Vulkan lets a device ask for.
constexpr std::uint32_t groups_per_row = 32768;  // GROUPS_PER_ROW in pass.glsl.

VkExtent3D extent_of(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1};
}

VkImageSubresourceLayers layers_of(const Image& image, int level, std::uint32_t first, std::uint32_t count) {
  return {image.range().aspectMask, static_cast<std::uint32_t>(std::max(level, 0)), first, count};
}

}  // namespace

void Recorder::record(std::span<const Step> steps, FrameResources& resources, Submission& submission, Timing timing) {
  resources_ = &resources;
  submission_ = &submission;
  commands_ = submission.begin();
  submitted_nanoseconds_ = 0;
  submission.start_section("changes");
  const std::vector<Arguments> arguments = upload_arguments(steps);

  auto next = arguments.begin();
  bool has_to_wait = !resources.handover.waits.empty();
  for (const Step& step : steps) {
    if (step.front()->is_of_handover_ && std::exchange(has_to_wait, false)) commands_ = submission.begin_waiting_part();
    if (timing == Timing::sections && &step != steps.data()) submission.start_section(step.front()->section_);
    place_barrier(step);
    for (const Pass* pass : step) {
      if (pass->kind_ == Pass::Kind::compute) {
        dispatch(*pass, *next++);
        continue;
      }
      make_room(nanoseconds_of(*pass));
      if (pass->kind_ == Pass::Kind::raster) {
        bind(*pass, *next++, VK_PIPELINE_BIND_POINT_GRAPHICS);
        draw(*pass);
      } else {
        transfer(*pass);
      }
    }
  }
  place_barrier({});
}

PipelineKey Recorder::key_of(const Pass& pass) const {
  const auto format_of = [&](ImageId id) { return id ? (*resources_)[id].format : VK_FORMAT_UNDEFINED; };
  const Target& target = pass.target_;
  return {pass.shader_,           pass.fragment_,   pass.variant_, format_of(target.color), format_of(target.depth),
          target.cull_back_faces, target.depth_test};
}

void Recorder::compile_edited_shaders(std::span<const Pass* const> passes) {
  std::vector<EditedPipelines::Request> requests;
  for (const Pass* pass : passes) {
    if (pass->editor_) requests.push_back({key_of(*pass), pass->editor_.get(), pass->has_ray_queries_});
  }
  if (requests.empty()) return;
  const auto start = std::chrono::steady_clock::now();
  if (edited_.prepare(*device_->logical, requests))
    compiling_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

const Pipeline& Recorder::pipeline_for(const Pass& pass) {
  const PipelineKey key = key_of(pass);
  if (const Pipeline* edited = pass.editor_ ? edited_.find({key, pass.editor_.get(), pass.has_ray_queries_}) : nullptr)
    return *edited;
  const Pipeline*& pipeline = pipelines_[key];
  if (!pipeline) {
    const auto start = std::chrono::steady_clock::now();
    pipeline = &device_->logical->pipeline(key);
    compiling_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return *pipeline;
}

// Validation cannot see what a shader does through an address, so this is all that guards those barriers.
void Recorder::check_against_shader(const Pass& pass, const Interface& interface) const {
  const auto expect = [&](const char* what, std::size_t count, std::size_t wanted) {
    if (count == wanted) return;
    fail(ErrorCode::invalid_argument, "{}: the pass gives {} {}, and the shader takes {}", pass.shader_->name, count,
         what, wanted);
  };
  expect("buffers", pass.buffers_.size(), interface.buffer_is_written.size());
  const auto [given, declared] =
      std::ranges::mismatch(pass.images_, interface.images, {}, &Pass::ImageUse::name, &Interface::ImageSlot::name);
  if (declared != interface.images.end() && (given == pass.images_.end() || declared->name < given->name))
    fail(ErrorCode::invalid_argument, "{}: the pass does not give the image {}", pass.shader_->name, declared->name);
  if (given != pass.images_.end())
    fail(ErrorCode::invalid_argument, "{}: the shader has no place for the image {}", pass.shader_->name, given->name);
  expect("bytes of constants", pass.constants_.size(), interface.constant_bytes);
  const auto expect_access = [&](const char* what, const auto& which, bool written, bool wanted) {
    if (written == wanted) return;
    fail(ErrorCode::invalid_argument, "{}: the shader {} {} {}, and the pass does not say so", pass.shader_->name,
         wanted ? "writes" : "only reads", what, which);
  };
  for (std::size_t i = 0; i < pass.buffers_.size(); ++i) {
    expect_access("buffer", i, pass.buffers_[i].written, interface.buffer_is_written[i]);
  }
  for (std::size_t i = 0; i < pass.images_.size(); ++i) {
    expect_access("image", pass.images_[i].name, pass.images_[i].written, interface.images[i].storage);
  }
}

// All of the frame's ARGUMENTS blocks go to device memory in one copy.
std::vector<Recorder::Arguments> Recorder::upload_arguments(std::span<const Step> steps) {
  std::vector<const Pass*> passes;
  for (const Step& step : steps) std::ranges::remove_copy_if(step, std::back_inserter(passes), &Pass::is_transfer);
  compile_edited_shaders(passes);
  std::vector<Arguments> all;
  std::size_t total = uniform_alignment;
  for (const Pass* pass : passes) {
    const Pipeline& pipeline = pipeline_for(*pass);
    check_against_shader(*pass, pipeline.interface);
    const std::size_t bytes = pass->buffers_.size() * sizeof(VkDeviceAddress) + pass->constants_.size();
    if (bytes > max_argument_bytes) fail(ErrorCode::limit, "{}: its arguments are too long", pass->shader_->name);
    all.push_back({&pipeline, static_cast<std::uint32_t>(total)});
    total += (bytes / uniform_alignment + 1) * uniform_alignment;
  }

  const Submission::Staged staged = submission_->stage(total);
  auto next = all.begin();
  for (const Pass* pass : passes) {
    std::byte* out = staged.buffer->mapped + staged.offset + next++->offset;
    for (const auto& use : pass->buffers_) {
      const VkDeviceAddress address = (*resources_)[use.id].address + use.id.offset;
      out = std::ranges::copy(std::as_bytes(std::span(&address, 1)), out).out;
    }
    std::copy(pass->constants_.begin(), pass->constants_.end(), out);
  }

  if (!arguments_ || arguments_->bytes < total + max_argument_bytes) {
    arguments_ = std::make_shared<Buffer>(device_, std::bit_ceil(total + max_argument_bytes), Residence::device);
  }
  resources_->buffers.push_back({arguments_->bytes, arguments_});
  const VkBufferCopy region{staged.offset, 0, total};
  vkCmdCopyBuffer(commands_, staged.buffer->handle, arguments_->handle, 1, &region);
  return all;
}

void Recorder::bind(const Pass& pass, const Arguments& arguments, VkPipelineBindPoint point) {
  const Pipeline& pipeline = *arguments.pipeline;
  std::vector<Descriptors::BoundImage> images;
  images.reserve(pass.images_.size());
  for (const auto& use : pass.images_) images.push_back({&(*resources_)[use.id], use.id.level});
  const std::array sets{submission_->descriptors().find(pipeline, *arguments_, images),
                        pipeline.binds_image_table ? device_->image_table->set : nullptr};
  vkCmdBindPipeline(commands_, point, pipeline.handle);
  vkCmdBindDescriptorSets(commands_, point, pipeline.layout, 0, pipeline.binds_image_table ? 2 : 1, sets.data(), 1,
                          &arguments.offset);
}

void Recorder::dispatch(const Pass& pass, const Arguments& arguments) {
  const Interface& interface = arguments.pipeline->interface;
  std::array<std::uint32_t, 3> groups = pass.count_;
  for (int axis = 0; axis < 3 && pass.unit_ != Pass::Unit::groups; ++axis) {
    groups[axis] = (groups[axis] + interface.group_size[axis] - 1) / interface.group_size[axis];
  }
  if (pass.unit_ == Pass::Unit::items) {
    groups = {std::min(groups[0], groups_per_row), (groups[0] + groups_per_row - 1) / groups_per_row, groups[2]};
  }
  if (!pass.indirect_ && std::ranges::count(groups, 0u) > 0) return;
  if (is_too_long(pass) && !interface.counts_groups) return dispatch_in_bands(pass, arguments, groups);

  make_room(nanoseconds_of(pass));
  bind(pass, arguments, VK_PIPELINE_BIND_POINT_COMPUTE);
  if (pass.indirect_) {
    vkCmdDispatchIndirect(commands_, (*resources_)[pass.indirect_].handle, pass.indirect_.offset);
  } else {
    vkCmdDispatch(commands_, groups[0], groups[1], groups[2]);
  }
}

void Recorder::draw(const Pass& pass) {
  const Target& target = pass.target_;
  const auto attachment = [&](ImageId id) {
    return VkRenderingAttachmentInfo{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = id ? (*resources_)[id].view(VK_IMAGE_VIEW_TYPE_2D, 0, false) : nullptr,
        .imageLayout = id ? (*resources_)[id].layout : VK_IMAGE_LAYOUT_UNDEFINED,
        .loadOp = target.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  };
  const VkRenderingAttachmentInfo color = attachment(target.color);
  const VkRenderingAttachmentInfo depth = attachment(target.depth);
  const VkExtent3D extent = extent_of(target.depth   ? target.depth.size
                                      : target.color ? target.color.size
                                                     : target.size);
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{0, 0}, {extent.width, extent.height}},
                             .layerCount = 1,
                             .colorAttachmentCount = target.color ? 1u : 0u,
                             .pColorAttachments = &color,
                             .pDepthAttachment = target.depth ? &depth : nullptr};
  const VkViewport viewport{0, 0, static_cast<float>(extent.width), static_cast<float>(extent.height), 0, 1};
  vkCmdBeginRendering(commands_, &info);
  vkCmdSetViewport(commands_, 0, 1, &viewport);
  vkCmdSetScissor(commands_, 0, 1, &info.renderArea);
  if (pass.indirect_) {
    vkCmdDrawIndirect(commands_, (*resources_)[pass.indirect_].handle, pass.indirect_.offset, 1, 0);
  } else {
    vkCmdDraw(commands_, pass.count_[0], pass.count_[1], 0, 0);
  }
  vkCmdEndRendering(commands_);
}

void Recorder::transfer(const Pass& pass) {
  constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  // The first of each list is the source, and the last the destination.
  const BufferId from = pass.buffers_.empty() ? BufferId{} : pass.buffers_.front().id;
  const BufferId to = pass.buffers_.empty() ? BufferId{} : pass.buffers_.back().id;
  const ImageId source = pass.images_.empty() ? ImageId{} : pass.images_.front().id;
  const ImageId target = pass.images_.empty() ? ImageId{} : pass.images_.back().id;
  const FrameResources& all = *resources_;
  const auto layers = [&](ImageId id) { return layers_of(all[id], id.level, pass.count_[0], pass.count_[1]); };

  switch (pass.kind_) {
    case Pass::Kind::fill: vkCmdFillBuffer(commands_, all[to].handle, to.offset, to.bytes, pass.count_[0]); break;
    case Pass::Kind::update:
      vkCmdUpdateBuffer(commands_, all[to].handle, to.offset, pass.constants_.size(), pass.constants_.data());
      break;
    case Pass::Kind::copy: {
      const VkBufferCopy region{from.offset, to.offset, from.bytes};
      vkCmdCopyBuffer(commands_, all[from].handle, all[to].handle, 1, &region);
      break;
    }
    case Pass::Kind::upload_image: {
      VkBufferImageCopy region{from.offset, 0, 0, layers(target), {}, extent_of(target.size)};
      std::copy(pass.constants_.begin(), pass.constants_.end(), reinterpret_cast<std::byte*>(&region.imageOffset));
      vkCmdCopyBufferToImage(commands_, all[from].handle, all[target].handle, general, 1, &region);
      break;
    }
    case Pass::Kind::download_image: {
      const VkBufferImageCopy region{to.offset, 0, 0, layers(source), {}, extent_of(source.size)};
      vkCmdCopyImageToBuffer(commands_, all[source].handle, general, all[to].handle, 1, &region);
      break;
    }
    case Pass::Kind::clear_image: {
      const VkImageSubresourceRange range = all[target].range();
      const VkClearValue zero{};
      if (all[target].spec.format == Format::depth32) {
        vkCmdClearDepthStencilImage(commands_, all[target].handle, general, &zero.depthStencil, 1, &range);
      } else {
        vkCmdClearColorImage(commands_, all[target].handle, general, &zero.color, 1, &range);
      }
      break;
    }
    case Pass::Kind::copy_image: {
      const VkImageCopy region{layers(source), {}, layers(target), {}, extent_of(source.size)};
      vkCmdCopyImage(commands_, all[source].handle, general, all[target].handle, general, 1, &region);
      break;
    }
    case Pass::Kind::blit:
    case Pass::Kind::blit_nearest: {
      const VkImageBlit region{layers(source),
                               {{}, {source.size.width, source.size.height, 1}},
                               layers(target),
                               {{}, {target.size.width, target.size.height, 1}}};
      vkCmdBlitImage(commands_, all[source].handle, general, all[target].handle, general, 1, &region,
                     pass.kind_ == Pass::Kind::blit ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
      break;
    }
    case Pass::Kind::commands: pass.commands_(commands_, all); break;
    case Pass::Kind::order:
    case Pass::Kind::compute:
    case Pass::Kind::raster: break;
  }
}

}  // namespace rushlight::gpu
