// Many inputs to one output: a crossbar whose tokens have no choice.
module gfsim_merge #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int POLICY = 0
) (
    input  logic                                clk_i,
    input  logic                                rst_ni,
    input  logic [        IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [        IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [                OUT_RATE-1:0] out_valid_o,
    input  logic [                OUT_RATE-1:0] out_ready_i,
    output logic [        OUT_RATE*IN_BITS-1:0] out_data_o
);
  logic unused_error;

  gfsim_crossbar #(
      .IN_COUNT(IN_COUNT), .IN_RATE(IN_RATE), .IN_BITS(IN_BITS),
      .OUT_COUNT(1), .OUT_RATE(OUT_RATE), .BY_COUNT(0), .POLICY(POLICY)
  ) i_crossbar (
      .clk_i, .rst_ni, .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o, .out_ready_i, .out_data_o, .error_o(unused_error)
  );
endmodule
