// Hands tokens to the world outside, as fast as that takes them.
module gfsim_sink #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8
) (
    input  logic [        IN_RATE-1:0] in_valid_i,
    output logic [        IN_RATE-1:0] in_ready_o,
    input  logic [IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        IN_RATE-1:0] drain_valid_o,
    input  logic [        IN_RATE-1:0] drain_ready_i,
    output logic [IN_RATE*IN_BITS-1:0] drain_data_o
);
  assign in_ready_o = drain_ready_i;
  assign drain_valid_o = in_valid_i;
  assign drain_data_o = in_data_i;
endmodule
