#include "gpu/reflection.hpp"

#include <algorithm>

#include <spirv_cross/spirv_cross.hpp>

namespace rushlight::gpu {
namespace {

using spirv_cross::Compiler;
using spirv_cross::SPIRType;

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
    interface.images.push_back({compiler.get_decoration(image.id, spv::DecorationBinding), element, storage, shape});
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
  std::ranges::stable_sort(interface.images, {}, &Interface::ImageSlot::binding);
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    interface.group_size[axis] = compiler.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
  }
  return interface;
}

}  // namespace rushlight::gpu
