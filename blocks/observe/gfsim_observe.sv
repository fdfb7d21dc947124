// Shows a queue's pops in waveforms, under the block's name. It drives nothing.
module gfsim_observe #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8
) (
    input logic [        IN_RATE-1:0] in_valid_i,
    input logic [        IN_RATE-1:0] in_ready_i,
    input logic [IN_RATE*IN_BITS-1:0] in_data_i
);
  logic [IN_RATE-1:0] popped;
  logic unused_outside_waveforms;

  assign popped = in_valid_i & in_ready_i;
  assign unused_outside_waveforms = ^{popped, in_data_i};
endmodule
