#include "image/exr_layers.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <ImfChannelList.h>
#include <ImfHeader.h>

#include "core/error.hpp"
#include "core/spelling.hpp"

namespace rushlight {
namespace {

/// From the likeliest to be the finished picture to the least likely.
enum class Rank { unnamed, composite, beauty, luminance, other_color, lone_channel };

struct Candidate {
  Rank rank;
  std::string label;
  ExrLayer layer;
};

/// `label` is a layer's name, such as "ViewLayer.Combined", or that of a part.
Rank rank_of(std::string label) {
  // What Blender, Arnold, Nuke, Houdini, RenderMan and Unreal call it.
  constexpr std::string_view beauty_names[] = {"combined", "image", "beauty", "rgba", "rgb", "c", "ci", "finalimage"};
  label = lower_case(label);
  if (label.empty()) return Rank::unnamed;
  if (label == "composite.combined") return Rank::composite;
  if (label.ends_with(".main")) label.resize(label.rfind('.'));  // Nuke adds the view to a part's name.
  return std::ranges::count(beauty_names, label.substr(label.rfind('.') + 1)) > 0 ? Rank::beauty : Rank::other_color;
}

void add_candidates(const Imf::Header& header, int part, std::vector<Candidate>& candidates) {
  constexpr std::array<std::string_view, 4> spellings[] = {
      {"R", "G", "B", "A"}, {"r", "g", "b", "a"}, {"red", "green", "blue", "alpha"}};
  const Imf::ChannelList& channels = header.channels();
  const std::string part_name = header.hasName() ? header.name() : "";
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name(), prefix = name.substr(0, name.rfind('.') + 1);
    Candidate found{name == "Y" ? Rank::luminance : Rank::lone_channel, name, {part, {name}}};
    if (name != "A") found.layer.channels[3] = "A";
    for (const auto& spelling : spellings) {
      if (name.substr(prefix.size()) != spelling[0]) continue;
      found.label = prefix.empty() ? part_name : prefix.substr(0, prefix.size() - 1);
      found.rank = rank_of(found.label);
      for (int index = 0; index < 4; ++index) found.layer.channels[index] = prefix + std::string(spelling[index]);
    }
    // Beside X, Y is no luminance but part of a vector.
    if (found.rank == Rank::luminance && channels.findChannel("X")) found.rank = Rank::lone_channel;
    if (name != "A" || ++channels.begin() == channels.end()) candidates.push_back(std::move(found));
  }
}

}  // namespace

ExrLayer choose_layer(const Imf::MultiPartInputFile& file, std::string_view name) {
  constexpr std::size_t most_named = 8;
  std::vector<Candidate> candidates;
  for (int part = 0; part < file.parts(); ++part) add_candidates(file.header(part), part, candidates);
  if (candidates.empty()) fail(ErrorCode::format, "the EXR has no channels");
  const Candidate& best = *std::ranges::min_element(candidates, {}, &Candidate::rank);
  std::set<std::string> skipped;
  for (const auto& [rank, label, layer] : candidates) {
    if (layer.part == best.layer.part && std::ranges::count(best.layer.channels, layer.channels[0]) > 0) continue;
    const Imf::Header& header = file.header(layer.part);
    const std::string& channel = layer.channels[0];
    const bool is_whole_part = layer.part != best.layer.part && header.hasName();
    skipped.insert(is_whole_part ? header.name() : channel.substr(0, channel.rfind('.')));
  }
  std::string others;
  std::size_t count = 0;
  for (const std::string& label : skipped) {
    if (count++ < most_named) others += fmt::format("{}\"{}\"", count > 1 ? ", " : "", label);
  }
  if (!others.empty()) {
    warn("{}: \"{}\" is read, and not {}{}; to use another, save it alone", name,
         best.label.empty() ? "RGB" : best.label, others, count > most_named ? " or the rest" : "");
  }
  return best.layer;
}

}  // namespace rushlight
