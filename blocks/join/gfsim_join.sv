// Makes a tuple of the same lane of every input.
module gfsim_join #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int OUT_BITS = 16,
    parameter int PIECES_COUNT = 8,
    parameter logic [64*PIECES_COUNT-1:0] PIECES = {64'd8, 64'd8, 64'd0, 64'd1, 64'd8, 192'd0}
) (
    input  logic [        IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [        IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [                OUT_RATE-1:0] out_valid_o,
    input  logic [                OUT_RATE-1:0] out_ready_i,
    output logic [       OUT_RATE*OUT_BITS-1:0] out_data_o
);
  logic [IN_RATE-1:0] all_valid, popping;
  logic unused_lanes;

  always_comb begin
    all_valid = '1;
    for (int port = 0; port < IN_COUNT; port++) all_valid = all_valid & in_valid_i[port*IN_RATE+:IN_RATE];
  end

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i(all_valid), .in_ready_o(popping), .out_valid_o, .out_ready_i, .most_i(IN_RATE)
  );
  assign in_ready_o = {IN_COUNT{popping}};
  assign unused_lanes = ^in_data_i;

  for (genvar lane = 0; lane < OUT_RATE; lane++) begin : g_lane
    logic [IN_COUNT*IN_BITS-1:0] parts;

    always_comb
      for (int port = 0; port < IN_COUNT; port++)
        parts[port*IN_BITS+:IN_BITS] = in_data_i[(port*IN_RATE+lane%IN_RATE)*IN_BITS+:IN_BITS];

    gfsim_pieces #(
        .PART_BITS(IN_BITS), .FROM_BITS(IN_COUNT * IN_BITS), .TO_BITS(OUT_BITS),
        .PIECES_COUNT(PIECES_COUNT), .PIECES(PIECES)
    ) i_gather (.from_i(parts), .to_o(out_data_o[lane*OUT_BITS+:OUT_BITS]));
  end
endmodule
