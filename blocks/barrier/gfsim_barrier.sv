// Every input moves the same number of tokens to its own output.
module gfsim_barrier #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1
) (
    input  logic [         IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [         IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [ IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        IN_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        IN_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [IN_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o
);
  logic [IN_RATE-1:0] all_valid, popping;
  logic [OUT_RATE-1:0] all_ready, pushing;
  logic unused_lanes;

  always_comb begin
    all_valid = '1;
    all_ready = '1;
    for (int port = 0; port < IN_COUNT; port++) begin
      all_valid = all_valid & in_valid_i[port*IN_RATE+:IN_RATE];
      all_ready = all_ready & out_ready_i[port*OUT_RATE+:OUT_RATE];
    end
  end

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i(all_valid), .in_ready_o(popping), .out_valid_o(pushing), .out_ready_i(all_ready), .most_i(IN_RATE)
  );
  assign in_ready_o = {IN_COUNT{popping}};
  assign out_valid_o = {IN_COUNT{pushing}};
  assign unused_lanes = ^in_data_i;

  for (genvar port = 0; port < IN_COUNT; port++) begin : g_port
    assign out_data_o[port*OUT_RATE*IN_BITS+:OUT_RATE*IN_BITS] =
        (OUT_RATE * IN_BITS)'(in_data_i[port*IN_RATE*IN_BITS+:IN_RATE*IN_BITS]);
  end
endmodule
