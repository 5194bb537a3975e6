#include "gpu/reflection.hpp"

#include <algorithm>

#include <spirv_cross/spirv_cross.hpp>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

using spirv_cross::Compiler;
using spirv_cross::SPIRType;

constexpr std::uint32_t first_image_binding = 8;  // The arguments and the samplers come before.

void find_addresses(const Compiler& compiler, const SPIRType& block, std::vector<bool>& is_written) {
  for (const auto member : block.member_types) {
    const SPIRType& type = compiler.get_type(member);
    if (type.pointer) {
      is_written.push_back(!compiler.has_member_decoration(type.self, 0, spv::DecorationNonWritable));
    } else if (type.basetype == SPIRType::Struct) {
      find_addresses(compiler, compiler.get_type(type.self), is_written);
    }
  }
}

// Where a block's last member ends. SPIRV-Cross would measure an address as the buffer that it points to.
std::size_t end_of(const Compiler& compiler, const SPIRType& block) {
  const auto last = static_cast<std::uint32_t>(block.member_types.size() - 1);
  const SPIRType& type = compiler.get_type(block.member_types[last]);
  const bool nested = type.basetype == SPIRType::Struct && type.array.empty();
  return compiler.type_struct_member_offset(block, last) +
         (type.pointer ? sizeof(std::uint64_t)
          : nested     ? end_of(compiler, type)
                       : compiler.get_declared_struct_member_size(block, last));
}

void add_image(const Compiler& compiler, const spirv_cross::Resource& image, bool storage, Interface& interface) {
  const SPIRType& type = compiler.get_type(image.type_id);
  const auto shape = type.image.dim == spv::DimCube ? Interface::Shape::cube
                     : type.image.arrayed           ? Interface::Shape::array
                                                    : Interface::Shape::flat;
  for (std::uint32_t element = 0; element < (type.array.empty() ? 1 : type.array[0]); ++element) {
    interface.images.push_back({image.name, 0, element, storage, shape});
  }
}

}  // namespace

Interface reflect(const Shader& shader) {
  const Compiler compiler(shader.words, shader.word_count);
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  Interface interface;
  for (const spirv_cross::Resource& arguments : resources.uniform_buffers) {
    const SPIRType& block = compiler.get_type(arguments.base_type_id);
    find_addresses(compiler, block, interface.buffer_is_written);
    interface.constant_bytes = end_of(compiler, block) - sizeof(std::uint64_t) * interface.buffer_is_written.size();
  }
  for (const spirv_cross::Resource& image : resources.separate_images) add_image(compiler, image, false, interface);
  for (const spirv_cross::Resource& image : resources.storage_images) add_image(compiler, image, true, interface);
  std::ranges::stable_sort(interface.images, {}, &Interface::ImageSlot::name);
  std::uint32_t next_binding = first_image_binding;
  for (Interface::ImageSlot& image : interface.images)
    image.binding = image.element == 0 ? next_binding++ : next_binding - 1;
  interface.reads_image_table = !resources.sampled_images.empty();
  interface.counts_groups = std::ranges::count(resources.builtin_inputs, spv::BuiltInNumWorkgroups,
                                               &spirv_cross::BuiltInResource::builtin) > 0;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    interface.group_size[axis] = compiler.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
  }
  return interface;
}

std::vector<unsigned> with_bindings(const Shader& shader, const Interface& interface) {
  std::vector<unsigned> words(shader.words, shader.words + shader.word_count);
  const Compiler compiler(shader.words, shader.word_count);
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  for (const auto* images : {&resources.separate_images, &resources.storage_images}) {
    for (const spirv_cross::Resource& image : *images) {
      const auto slot = std::ranges::find(interface.images, image.name, &Interface::ImageSlot::name);
      if (slot == interface.images.end())
        fail(ErrorCode::invalid_argument, "{}: the fragment shader does not declare {}", shader.name, image.name);
      std::uint32_t place = 0;
      compiler.get_binary_offset_for_decoration(image.id, spv::DecorationBinding, place);
      words[place] = slot->binding;
    }
  }
  return words;
}

}  // namespace rushlight::gpu
