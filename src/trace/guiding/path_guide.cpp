// From the records of training paths to what each cell knows.
#include "trace/guiding/path_guide.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "trace/guiding/cell_tree.hpp"
#include "trace/guiding/direction_table.hpp"

namespace rushlight::trace {
namespace {

using optics::GUIDE_BOUNCE, optics::GUIDE_LEAF, optics::GUIDE_PATH_RECORDS, optics::GUIDE_SKY;

/// Each sweep carries the cells' light over one more bounce.
constexpr int light_sweeps = 5;
/// A node's parent counts for this many of its own rays: in the sky's table, in the other, and for visibility.
constexpr float prior_rays[] = {20, 60}, prior_shadow_rays = 20;
/// By table. A ray that goes on needs more of its own samples, since their weights multiply along a path.
constexpr float most_shares[] = {0.9f, 0.55f};
/// A table that would save less than this does more harm to the samples' stratification than it does good.
constexpr float least_saving = 0.3f;
/// As in Film::noise(), a pixel counts as brighter by this share of the picture's mean.
constexpr double dark_share = 0.1;

/// What the rays from a node of the tree say.
struct Evidence {
  std::array<DirectionTable, 2> tables;
  vec3 shadow_rays{0}, unblocked{0};  ///< By kind.
};

/// A record, with what its ray found as a function of the light in the cell where it ended. That is far smoother than
/// what the rest of its own path found (Dahm and Keller 2017, "Learning Light Transport the Reinforced Way").
struct Step {
  std::uint32_t record;
  std::uint32_t next_cell;
  float light;
  float next_weight;
};

class GuideLearner {
 public:
  GuideLearner(std::span<const GuideRecord> records, PathGuide& guide)
      : records_(records), guide_(guide), evidence_(guide.nodes.size()), leaves_(guide.cells.size()) {
    for (std::uint32_t node = 0; node < guide.nodes.size(); ++node) {
      if (is_leaf(node)) leaves_[link(node)] = node;
    }
  }

  void learn() {
    sort_records();
    std::vector<float> sky(cell_count()), soft(cell_count());
    for_each_cell([&](std::uint32_t cell) { soft[cell] = sky[cell] = learn_direct_light(cell); });
    for (int sweep = 1; sweep < light_sweeps; ++sweep) {
      std::vector<float> next(cell_count());
      for_each_cell([&](std::uint32_t cell) {
        double sum = 0;
        for (const Step& step : steps_[cell]) sum += light_of(step, soft);
        next[cell] = sky[cell] + mean(sum, steps_[cell].size());
      });
      soft = std::move(next);
    }
    for_each_cell([&](std::uint32_t cell) { learn_bounce_light(cell, soft); });
    pool_evidence();
    for_each_cell([&](std::uint32_t cell) { finish(cell); });
    learn_dark_light();
  }

 private:
  std::uint32_t cell_count() const { return static_cast<std::uint32_t>(leaves_.size()); }
  bool is_leaf(std::size_t node) const { return (guide_.nodes[node].link & 7) == GUIDE_LEAF; }
  std::uint32_t link(std::size_t node) const { return guide_.nodes[node].link >> 3; }
  template <class Work>
  void for_each_cell(const Work& work) const {
    tbb::parallel_for(std::uint32_t{0}, cell_count(), work);
  }
  static float mean(double sum, std::size_t count) {
    return count > 0 ? static_cast<float>(sum / static_cast<double>(count)) : 0;
  }
  static double light_of(const Step& step, std::span<const float> soft) {
    return step.light + double{step.next_weight} * soft[step.next_cell];
  }

  void sort_records() {
    cell_of_.resize(records_.size());
    tbb::parallel_for(std::size_t{0}, records_.size(), [&](std::size_t index) {
      const GuideRecord& record = records_[index];
      cell_of_[index] = is_usable(record) ? guide_.cell_at(record.position, record.normal) : cell_count();
    });
    members_.resize(cell_count());
    steps_.resize(cell_count());
    for (std::uint32_t index = 0; index < records_.size(); ++index) {
      if (cell_of_[index] < cell_count()) members_[cell_of_[index]].push_back(index);
    }
  }

  Step step_from(std::uint32_t index) const {
    const GuideRecord &record = records_[index], &next = records_[index + 1];
    if (cell_of_[index + 1] == cell_count()) return {index, 0, record.found / record.weight, 0};
    const float sharp_light = next.arrived[optics::GUIDE_SUNS] + next.arrived[optics::GUIDE_LIGHTS];
    return {index, cell_of_[index + 1], (record.found + sharp_light) / record.weight, next.weight / record.weight};
  }

  /// Returns the sky's.
  float learn_direct_light(std::uint32_t cell) {
    Evidence& evidence = evidence_[leaves_[cell]];
    DirectionSums directions;
    dvec3 offered(0), arrived(0);
    steps_[cell].reserve(members_[cell].size());
    for (const std::uint32_t index : members_[cell]) {
      const GuideRecord& record = records_[index];
      const dvec3 light = dvec3(record.arrived) / double{record.weight};
      directions.add(record.sky, light[GUIDE_SKY]);
      arrived += light;
      offered += dvec3(record.offered) / double{record.weight};
      evidence.shadow_rays += vec3(glm::greaterThan(record.offered, vec3(0)));
      if ((index + 1) % GUIDE_PATH_RECORDS != 0) steps_[cell].push_back(step_from(index));
    }
    evidence.tables[GUIDE_SKY] = directions.table();
    evidence.unblocked = evidence.shadow_rays * vec3(glm::min(arrived / glm::max(offered, 1e-300), 1.0));
    guide_.cells[cell].all_light = mean(arrived.x + arrived.y + arrived.z, members_[cell].size());
    return guide_.cells[cell].soft_light = mean(arrived[GUIDE_SKY], members_[cell].size());
  }

  void learn_bounce_light(std::uint32_t cell, std::span<const float> soft) {
    DirectionSums directions;
    double sum = 0, squares = 0;
    for (const Step& step : steps_[cell]) {
      const double light = light_of(step, soft);
      directions.add(records_[step.record].bounce, light);
      sum += light;
      squares += light * light;
    }
    evidence_[leaves_[cell]].tables[GUIDE_BOUNCE] = directions.table();
    const std::size_t count = steps_[cell].size();
    optics::GuideCell& known = guide_.cells[cell];
    // Halfway from the mean to the root mean square.
    known.bounce_light = mean(sum + std::sqrt(squares * static_cast<double>(count)), 2 * count);
    known.soft_light += mean(sum, count);
    known.all_light += mean(sum, count);
  }

  /// Sums it up the tree, and hands a little of each node's back to its children. So a cell whose few rays found
  /// nothing goes by its neighbours'.
  void pool_evidence() {
    for (std::size_t node = evidence_.size(); node-- > 0;) {
      if (is_leaf(node)) continue;
      const Evidence &one = evidence_[link(node)], &other = evidence_[link(node) + 1];
      evidence_[node] = {{one.tables[0] + other.tables[0], one.tables[1] + other.tables[1]},
                         one.shadow_rays + other.shadow_rays,
                         one.unblocked + other.unblocked};
    }
    evidence_[0].shadow_rays += 1;
    evidence_[0].unblocked += 1;
    for (std::size_t node = 0; node < evidence_.size(); ++node) {
      if (is_leaf(node)) continue;
      Evidence& parent = evidence_[node];
      for (Evidence& child : std::span(evidence_).subspan(link(node), 2)) {
        for (const std::uint32_t table : {GUIDE_SKY, GUIDE_BOUNCE}) {
          parent.tables[table].evidence = std::min(parent.tables[table].evidence, prior_rays[table]);
          child.tables[table] = child.tables[table] + parent.tables[table];
        }
        child.unblocked += prior_shadow_rays * parent.unblocked / parent.shadow_rays;
        child.shadow_rays += prior_shadow_rays;
      }
    }
  }

  void finish(std::uint32_t cell) {
    const Evidence& evidence = evidence_[leaves_[cell]];
    optics::GuideCell& known = guide_.cells[cell];
    known.visibility = glm::sqrt(evidence.unblocked / evidence.shadow_rays);
    for (const std::uint32_t table : {GUIDE_SKY, GUIDE_BOUNCE}) {
      const DirectionTable& directions = evidence.tables[table];
      if (!(directions.saving >= least_saving)) continue;
      known.shares[static_cast<int>(table)] = std::min(directions.saving, most_shares[table]);
      directions.deal_slots(table, std::span(guide_.words).subspan(std::size_t{cell} * optics::GUIDE_BINS));
    }
  }

  void learn_dark_light() {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t index = 0; index < records_.size(); index += GUIDE_PATH_RECORDS) {
      if (cell_of_[index] == cell_count()) continue;
      sum += double{records_[index].weight} * guide_.cells[cell_of_[index]].all_light;
      ++count;
    }
    guide_.dark_light = mean(dark_share * sum, count);
  }

  std::span<const GuideRecord> records_;
  PathGuide& guide_;
  std::vector<Evidence> evidence_;                   ///< By node.
  std::vector<std::uint32_t> leaves_;                ///< Each cell's node.
  std::vector<std::uint32_t> cell_of_;               ///< By record; cell_count() if it is not usable.
  std::vector<std::vector<std::uint32_t>> members_;  ///< Each cell's records,
  std::vector<std::vector<Step>> steps_;             ///< and those of them whose path went on.
};

}  // namespace

bool is_usable(const GuideRecord& record) {
  const float light = record.found + optics::sum_of(record.offered + record.arrived);
  return record.weight > 0 &&
         std::isfinite(record.weight + light / record.weight + optics::sum_of(record.position + record.normal));
}

PathGuide learn_guide(std::span<const GuideRecord> records) {
  PathGuide guide = divide_into_cells(records);
  if (!guide.empty()) GuideLearner(records, guide).learn();
  return guide;
}

}  // namespace rushlight::trace
