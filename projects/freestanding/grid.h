// Where a work-item stands in a one-dimensional grid.
#pragma once

#include <stdint.h>

constexpr uint32_t group_size = 64;

uint32_t item_index();
uint32_t unused_group_count(uint32_t items);
