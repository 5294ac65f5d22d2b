#include <tiny_gltf.h>

#include <optional>
#include <stdexcept>

#include "../work/contender.hpp"
#include "read_arrays.hpp"

namespace bench {
namespace {

/// One copy out of the buffer. The trial's accessors are packed and aligned.
template <class T>
std::vector<T> elements_of(const tinygltf::Model& model, int index, std::size_t per_element) {
  const tinygltf::Accessor& accessor = model.accessors.at(static_cast<std::size_t>(index));
  const tinygltf::BufferView& view =
      model.bufferViews.at(static_cast<std::size_t>(accessor.bufferView));
  const auto& bytes = model.buffers.at(static_cast<std::size_t>(view.buffer)).data;
  const auto* first = reinterpret_cast<const T*>(&bytes.at(view.byteOffset + accessor.byteOffset));
  return {first, first + accessor.count * per_element};
}

job import_gltf(const std::string& file, const std::string& extension) {
  const auto model = std::make_shared<std::optional<tinygltf::Model>>();
  const auto read = [&file, model, is_binary = extension == "glb"] {
    tinygltf::TinyGLTF loader;
    tinygltf::Model& into = model->emplace();
    std::string fault, warning;
    const auto size = static_cast<unsigned>(file.size());
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    if (!(is_binary ? loader.LoadBinaryFromMemory(&into, &fault, &warning, bytes, size)
                    : loader.LoadASCIIFromString(&into, &fault, &warning, file.data(), size, ""))) {
      throw std::runtime_error(fault);
    }
    const tinygltf::Primitive& primitive = into.meshes.at(0).primitives.at(0);
    return mesh_arrays{elements_of<float>(into, primitive.attributes.at("POSITION"), 3),
                       elements_of<std::uint32_t>(into, primitive.indices, 1)};
  };
  return read_arrays(read, [model] { model->reset(); });
}

}  // namespace

contender tinygltf_contender() {
  contender peer{"tinygltf", COLLIDRA_TINYGLTF_VERSION};
  peer.read_file = import_gltf;
  return peer;
}

}  // namespace bench
