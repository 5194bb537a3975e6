# Writes the C++ that defines glsl::engine_sources(). Run by src/glsl, with:
#   files   what to embed        root   what their names count from        output   the file to write
cmake_minimum_required(VERSION 3.25)

set(rows "")
foreach(path IN LISTS files)
  file(READ "${path}" text)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${root}")
  string(APPEND rows "{\"${path}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE "${output}" "#include \"glsl/engine_sources.hpp\"
std::span<const rushlight::glsl::EngineSource> rushlight::glsl::engine_sources() {
static constexpr EngineSource all[] = {
${rows}};
return all;
}
")
