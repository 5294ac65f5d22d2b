#include <assimp/scene.h>
#include <assimp/version.h>

#include <assimp/Importer.hpp>
#include <stdexcept>

#include "../work/contender.hpp"
#include "read_arrays.hpp"

namespace bench {
namespace {

/// No post-processing is asked for, though its ASE reader always works out normals.
job import_ase(const std::string& text) {
  const auto importer = std::make_shared<Assimp::Importer>();
  const auto read = [&text, importer] {
    const aiScene* model = importer->ReadFileFromMemory(text.data(), text.size(), 0, "ase");
    if (model == nullptr) throw std::runtime_error(importer->GetErrorString());
    return model;
  };
  job work;
  work.run = read;
  work.tidy = [importer] { importer->FreeScene(); };
  work.answers = [read, tidy = work.tidy] {
    const aiMesh& mesh = *read()->mMeshes[0];
    std::vector<answer> coordinates;
    for (unsigned corner = 0; corner < 3 * mesh.mNumFaces; ++corner) {
      const aiVector3D& p = mesh.mVertices[mesh.mFaces[corner / 3].mIndices[corner % 3]];
      coordinates.insert(coordinates.end(), {p.x, p.y, p.z});
    }
    tidy();
    return coordinates;
  };
  return work;
}

job import_file(const std::string& file, const std::string& extension) {
  const auto importer = std::make_shared<Assimp::Importer>();
  const auto read = [&file, extension, importer] {
    const aiScene* model =
        importer->ReadFileFromMemory(file.data(), file.size(), 0, extension.c_str());
    if (model == nullptr) throw std::runtime_error(importer->GetErrorString());
    const aiMesh& mesh = *model->mMeshes[0];
    const auto* first = reinterpret_cast<const float*>(mesh.mVertices);
    mesh_arrays arrays{{first, first + 3 * mesh.mNumVertices}, {}};
    arrays.indices.reserve(3 * mesh.mNumFaces);
    for (unsigned id = 0; id < mesh.mNumFaces; ++id) {
      for (unsigned k = 0; k < 3; ++k) arrays.indices.push_back(mesh.mFaces[id].mIndices[k]);
    }
    return arrays;
  };
  return read_arrays(read, [importer] { importer->FreeScene(); });
}

}  // namespace

contender assimp_contender() {
  contender assimp{"assimp",
                   std::to_string(aiGetVersionMajor()) + "." + std::to_string(aiGetVersionMinor())};
  assimp.read_ase = import_ase;
  assimp.read_file = import_file;
  return assimp;
}

}  // namespace bench
