// The program's `new` and `delete`. Generating a large build makes a million small objects, and
// with malloc alone over a quarter of its time would go into allocating them and into page faults.
// jemalloc and tcmalloc win back only part of that, and make each step start later.
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

// Small blocks come in multiples of `grain`, from slabs that each hold one size. Larger ones, and
// all that no longer fit the arena, are malloc's.
constexpr size_t grain = alignof(std::max_align_t);
constexpr size_t largest_block = 512;
constexpr size_t slab_size = 8 << 10;
constexpr size_t slab_count = 32 << 10;
// A short run, as most steps of a build are, would only lose by clearing a huge page.
constexpr size_t blocks_before_arena = 20'000;

using Slab = std::array<std::byte, slab_size>;

struct FreeBlock {
  FreeBlock* next;
};

std::atomic<Slab*> arena;
std::array<std::uint8_t, slab_count> grains_of_slab;
std::atomic<size_t> requests_for_slabs;
// By a block's number of grains. A block joins the list of the thread that deletes it.
thread_local std::array<FreeBlock*, largest_block / grain + 1> free_lists;

void release(void* block, size_t grains) {
  free_lists[grains] = new (block) FreeBlock{free_lists[grains]};
}

Slab* map_arena() {
  constexpr size_t size = slab_count * slab_size;
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, size, MADV_HUGEPAGE);
  return static_cast<Slab*>(start);
}

// Without a slab to add, it leaves the list empty.
[[gnu::noinline]] void add_slab(size_t grains) {
  const size_t request = requests_for_slabs++;
  if (request < blocks_before_arena || request >= blocks_before_arena + slab_count) return;
  static Slab* const slabs = arena = map_arena();
  if (slabs == nullptr) return;
  const size_t index = request - blocks_before_arena;
  grains_of_slab[index] = static_cast<std::uint8_t>(grains);
  const size_t size = grains * grain;
  for (size_t left = slab_size / size; left > 0; --left) {
    release(&slabs[index][(left - 1) * size], grains);
  }
}

}  // namespace

void* operator new(size_t size) {
  if (size != 0 && size <= largest_block) {
    const size_t grains = (size + grain - 1) / grain;
    FreeBlock*& first = free_lists[grains];
    if (first == nullptr) add_slab(grains);
    if (first != nullptr) return std::exchange(first, first->next);
  }
  if (void* block = std::malloc(size != 0 ? size : 1)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  const auto start = reinterpret_cast<std::uintptr_t>(arena.load(std::memory_order_relaxed));
  const size_t index = (reinterpret_cast<std::uintptr_t>(block) - start) / slab_size;
  if (start == 0 || index >= slab_count) return std::free(block);
  release(block, grains_of_slab[index]);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
