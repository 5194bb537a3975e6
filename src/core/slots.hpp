#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace rushlight {

/// Never 0, and not given twice in 2^32 calls in the whole process, so an id cannot pass in another scene.
std::uint32_t next_generation();

/// How far a reader has followed the changes of a Slots.
struct ChangeCursor {
  std::uint64_t position = 0;
};

/// How far one Slots has followed another, whose mirror it is.
struct MirrorCursor {
  ChangeCursor source, own;
  std::vector<std::uint64_t> changes;  ///< By slot, the change in the source's log that it shows.
};

/// Records in numbered slots, named by generational ids, with a log of which slots changed.
/// Readers keep their own cursors, so any number can follow it without writing to it.
///
/// A change is major unless it is logged as minor. The owner says what a minor one leaves alone, so that a reader can
/// take it more cheaply, or not at all.
template <class IdType, class Record>
class Slots {
 public:
  /// `noun` names a record in errors.
  explicit Slots(std::string_view noun) : noun_(noun) {}

  IdType add(Record record) {
    if (free_.empty()) {
      free_.push_back(capacity());
      records_.resize(slots_.size() + 1);
      slots_.emplace_back();
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    slots_[index].generation = next_generation();
    records_[index].emplace(std::move(record));
    log_major(index);
    return id_at(index);
  }

  void remove(IdType id) {
    check(id);
    slots_[id.index].generation = 0;
    records_[id.index].reset();
    free_.push_back(id.index);
    log_major(id.index);
  }

  /// Puts another record under the same id.
  void replace(IdType id, Record record) {
    check(id);
    records_[id.index].emplace(std::move(record));
    log_major(id.index);
  }

  bool contains(IdType id) const { return id && id.index < capacity() && slots_[id.index].generation == id.generation; }

  void check(IdType id) const {
    if (!contains(id)) reject(id);
  }

  const Record& operator[](IdType id) const {
    check(id);
    return *records_[id.index];
  }

  /// For a change that readers must hear of.
  Record& edit(IdType id) {
    Record& record = edit_quietly(id);
    log_major(id.index);
    return record;
  }

  /// For bookkeeping that no reader looks at.
  Record& edit_quietly(IdType id) {
    check(id);
    return *records_[id.index];
  }

  /// After edit_quietly(), for a change that readers must hear of after all.
  void log_major(std::uint32_t index) {
    slots_[index].last_major_change = log_end();
    end_of_major_changes_ = log_end() + 1;
    log_minor(index);
  }

  void log_minor(std::uint32_t index) {
    if (log_.size() > 4 * slots_.size() + 64) shorten_log();
    slots_[index].last_change = log_end();
    log_.push_back(index);
  }

  /// Slots in use or free; every index is below it.
  std::uint32_t capacity() const { return static_cast<std::uint32_t>(slots_.size()); }
  std::size_t size() const { return slots_.size() - free_.size(); }
  IdType id_at(std::uint32_t index) const { return {index, slots_[index].generation}; }
  /// Null if the slot is free.
  const Record* at(std::uint32_t index) const { return slots_[index].generation != 0 ? &*records_[index] : nullptr; }

  /// Calls `visit(id, record)` for each record, in slot order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t index = 0; index < capacity(); ++index) {
      if (const Record* record = at(index)) visit(id_at(index), *record);
    }
  }

  std::vector<IdType> ids() const {
    std::vector<IdType> all;
    all.reserve(size());
    for_each([&](IdType id, const Record&) { all.push_back(id); });
    return all;
  }

  /// A cursor that has heard of all so far.
  ChangeCursor now() const { return {log_end()}; }
  bool changed_since(ChangeCursor cursor) const { return cursor.position != log_end(); }
  /// The same, and then moves the cursor.
  bool catch_up(ChangeCursor& cursor) const { return std::exchange(cursor.position, log_end()) != log_end(); }
  bool changed_in_slot(std::uint32_t index, ChangeCursor since) const {
    return slots_[index].last_change >= since.position;
  }

  /// Calls `visit(index, record or null)` once for each slot that was filled, edited or freed since `cursor`,
  /// and then moves the cursor. A new cursor hears of every slot.
  template <class Visit>
  void for_each_change(ChangeCursor& cursor, Visit&& visit) const {
    if (cursor.position < log_start_ || cursor.position == 0) {
      for (std::uint32_t index = 0; index < capacity(); ++index) {
        if (slots_[index].last_change >= cursor.position) visit(index, at(index));
      }
    } else {
      for (std::uint64_t position = cursor.position; position < log_end(); ++position) {
        const std::uint32_t index = log_[position - log_start_];
        if (slots_[index].last_change == position) visit(index, at(index));
      }
    }
    cursor.position = log_end();
  }

  /// The same, but for a slot that has had only minor changes it calls `visit_minor(index, record)`.
  template <class Visit, class VisitMinor>
  void for_each_change(ChangeCursor& cursor, Visit&& visit, VisitMinor&& visit_minor) const {
    for_each_change(cursor, [&, since = cursor.position](std::uint32_t index, const Record* record) {
      if (slots_[index].last_major_change >= since) {
        visit(index, record);
      } else {
        visit_minor(index, *record);
      }
    });
  }

  /// The same, without those slots. It takes no time if there are no others.
  template <class Visit>
  void for_each_major_change(ChangeCursor& cursor, Visit&& visit) const {
    if (cursor.position < end_of_major_changes_) for_each_change(cursor, visit, [](std::uint32_t, const Record&) {});
    cursor = now();
  }

  /// Takes the ids and records of `source`, and logs the slots that differ, those that were edited here among them.
  /// `source` is always one Slots or a copy of it, made at any time. A mirror adds and removes nothing itself.
  void mirror(const Slots& source, MirrorCursor& cursor) {
    if (!changed_since(cursor.own) && !source.changed_since(cursor.source)) return;
    slots_.resize(std::max(capacity(), source.capacity()));
    records_.resize(capacity());
    cursor.changes.resize(capacity());
    std::vector<std::uint32_t> stale;
    const auto note = [&](std::uint32_t index, const Record*) { stale.push_back(index); };
    for_each_change(cursor.own, note);
    if (cursor.source.position <= source.log_end()) {
      source.for_each_change(cursor.source, note);
    } else {
      for (std::uint32_t index = 0; index < capacity(); ++index) {
        if (cursor.changes[index] >= source.log_end()) stale.push_back(index);
      }
    }
    for (const std::uint32_t index : stale) {
      const Slot slot = index < source.capacity() ? source.slots_[index] : Slot{};
      slots_[index].generation = slot.generation;
      cursor.changes[index] = slot.last_change;
      records_[index].reset();
      if (slot.generation != 0) records_[index].emplace(*source.records_[index]);
      log_major(index);
    }
    free_ = source.free_;
    for (std::uint32_t index = source.capacity(); index < capacity(); ++index) free_.push_back(index);
    cursor.source = source.now();
    cursor.own = now();
  }

  /// After mirror(): takes what edit_quietly() has changed in `source`, too.
  void mirror_quiet_edits(const Slots& source) {
    source.for_each([&](IdType id, const Record& record) { *records_[id.index] = record; });
  }

 private:
  /// Apart from its record, so that checking an id and following the log read little memory.
  struct Slot {
    std::uint32_t generation = 0;
    std::uint64_t last_change = 0, last_major_change = 0;
  };

  [[noreturn]] void reject(IdType id) const {
    if (!id) fail(ErrorCode::invalid_id, "the {} id is null", noun_);
    fail(ErrorCode::invalid_id, "{} {} was removed, or belongs to another scene", noun_, id.index);
  }

  std::uint64_t log_end() const { return log_start_ + log_.size(); }

  // The log forgets its older half once it is long. A reader left behind scans the slots instead, at a cost
  // that those changes have paid for.
  void shorten_log() {
    const std::size_t dropped = log_.size() / 2;
    log_.erase(log_.begin(), log_.begin() + static_cast<std::ptrdiff_t>(dropped));
    log_start_ += dropped;
  }

  std::string_view noun_;
  std::vector<Slot> slots_;
  std::vector<std::optional<Record>> records_;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> log_;
  std::uint64_t log_start_ = 0, end_of_major_changes_ = 0;
};

}  // namespace rushlight
