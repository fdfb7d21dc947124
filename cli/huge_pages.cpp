#include "cli/huge_pages.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <memory>

#include "support/console.h"

namespace gfsim::cli {

// Leaves a large free block, marked for huge pages, at the top of the heap that all threads share. Only what
// is used of it takes memory. If a step fails, the program is merely slower.
void prefer_huge_pages() {
#ifdef __GLIBC__
  if (Console::current() != nullptr) return;  // the process, a notebook say, is not ours to tune
  constexpr int heap_bytes = 256 << 20, usual_mmap_max = 65536;
  constexpr std::size_t huge_page_bytes = 2 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TRIM_THRESHOLD, 2 * heap_bytes);
  mallopt(M_MMAP_MAX, 0);
  void* const block = std::malloc(heap_bytes);
  void* aligned = block;
  std::size_t size = heap_bytes;
  if (block != nullptr && std::align(huge_page_bytes, huge_page_bytes, aligned, size) != nullptr)
    madvise(aligned, size, MADV_HUGEPAGE);
  std::free(block);
  mallopt(M_MMAP_MAX, usual_mmap_max);
#endif
}

}  // namespace gfsim::cli
