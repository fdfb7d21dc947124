#pragma once

#include <string>

namespace gfsim::test {

// Records with every field that the emitter does not write, as the writer spells them.
inline const std::string further_fields =
    R"({"block_idx":0,"sequence_id":0,"opcode":"TLOAD","input_tiles":[{"address":"0x1000","tile_type":"Global",)"
    R"("shape":[4,8],"layout":"ND","dtype":"float16","strides":[64,1],"cache":"bypass"}],"scalar_inputs":[],)"
    R"("output_tiles":[{"address":"0x0","tile_type":"Vec","shape":[4,8],"dtype":"float16","strides":[16,1],)"
    R"("physical":[4,16]}],"line":12,"pipe":"MTE2","unit":"vector1","source":{"column":5,"file":"k.py","line":131}})"
    "\n"
    R"({"block_idx":0,"sequence_id":1,"opcode":"TROWSUM","input_tiles":[],"scalar_inputs":[{"dtype":"int8","value":"3"}],)"
    R"("output_tiles":[],"scratch":[{"address":"0x40","shape":[2],"dtype":"int8"}]})"
    "\n"
    R"({"block_idx":0,"sequence_id":2,"opcode":"RECORD_EVENT","input_tiles":[],"scalar_inputs":[],"output_tiles":[],)"
    R"("sync":{"id":3,"pipes":["MTE2","V"]}})"
    "\n"
    R"({"block_idx":0,"sequence_id":3,"opcode":"BARRIER","input_tiles":[],"scalar_inputs":[],"output_tiles":[],)"
    R"("sync":{"pipes":["ALL"],"scope":"chip"}})"
    "\n"
    R"({"block_idx":0,"sequence_id":4,"opcode":"TPUSH","input_tiles":[],"scalar_inputs":[],"output_tiles":[],)"
    R"("unit":"cube","fifo":{"direction":"v2c","id":25,"index":9,"slots":8,"split":2}})"
    "\n";

}  // namespace gfsim::test
