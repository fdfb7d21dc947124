// Every block. This is the one list that a new block is added to.
#pragma once

#include "blocks/adapt/adapt.h"
#include "blocks/barrier/barrier.h"
#include "blocks/cache/cache.h"
#include "blocks/cdc/cdc.h"
#include "blocks/compute/compute.h"
#include "blocks/credit/credit.h"
#include "blocks/crossbar/crossbar.h"
#include "blocks/engine/engine.h"
#include "blocks/fork/fork.h"
#include "blocks/issue/issue.h"
#include "blocks/join/join.h"
#include "blocks/link/link.h"
#include "blocks/memory/memory.h"
#include "blocks/merge/merge.h"
#include "blocks/observe/observe.h"
#include "blocks/pipeline/pipeline.h"
#include "blocks/pool/pool.h"
#include "blocks/queue/queue.h"
#include "blocks/rename/rename.h"
#include "blocks/reorder/reorder.h"
#include "blocks/route/route.h"
#include "blocks/schedule/schedule.h"
#include "blocks/sequencer/sequencer.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"
#include "blocks/table/table.h"

namespace gfsim {

inline std::vector<const BlockSpec*> catalog() {
  return {
      &source_spec(),  &sink_spec(),   &observe_spec(),  &compute_spec(), &pipeline_spec(), &queue_spec(),
      &route_spec(),   &merge_spec(),  &fork_spec(),     &join_spec(),    &barrier_spec(),  &crossbar_spec(),
      &memory_spec(),  &table_spec(),  &pool_spec(),     &credit_spec(),  &issue_spec(),    &engine_spec(),
      &reorder_spec(), &rename_spec(), &schedule_spec(), &adapt_spec(),   &cdc_spec(),      &sequencer_spec(),
      &cache_spec(),   &link_spec(),
  };
}

}  // namespace gfsim
