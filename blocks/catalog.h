// Every block. This is the one list that a new block is added to.
#pragma once

#include "blocks/engine/engine.h"
#include "blocks/fork/fork.h"
#include "blocks/issue/issue.h"
#include "blocks/rename/rename.h"
#include "blocks/reorder/reorder.h"
#include "blocks/route/route.h"
#include "blocks/schedule/schedule.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"

namespace gfsim {

inline std::vector<const BlockSpec*> catalog() {
  return {
      &source_spec(), &sink_spec(),    &route_spec(),  &fork_spec(),     &issue_spec(),
      &engine_spec(), &reorder_spec(), &rename_spec(), &schedule_spec(),
  };
}

}  // namespace gfsim
