// Fills an explicit buffer. The buffer is the output queue, which the parent owns like any other.
module gfsim_queue #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1
) (
    input  logic [         IN_RATE-1:0] in_valid_i,
    output logic [         IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*IN_BITS-1:0] out_data_o
);
  logic unused_lanes;

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(IN_RATE)
  );
  assign out_data_o = (OUT_RATE * IN_BITS)'(in_data_i);
  assign unused_lanes = ^in_data_i;
endmodule
