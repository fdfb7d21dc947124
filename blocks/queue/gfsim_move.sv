// The handshake of a block that passes tokens on in order: as many as are there and fit, up to `most_i`.
module gfsim_move #(
    parameter int IN_RATE  = 1,
    parameter int OUT_RATE = 1
) (
    input  logic [ IN_RATE-1:0] in_valid_i,
    output logic [ IN_RATE-1:0] in_ready_o,
    output logic [OUT_RATE-1:0] out_valid_o,
    input  logic [OUT_RATE-1:0] out_ready_i,
    input  logic [        31:0] most_i
);
  logic [31:0] offered, room, possible, moves;

  gfsim_count #(.LANES(IN_RATE)) i_offered (.lanes_i(in_valid_i), .count_o(offered));
  gfsim_count #(.LANES(OUT_RATE)) i_room (.lanes_i(out_ready_i), .count_o(room));
  assign possible = offered < room ? offered : room;
  assign moves = possible < most_i ? possible : most_i;
  assign in_ready_o = ~({IN_RATE{1'b1}} << moves);
  assign out_valid_o = ~({OUT_RATE{1'b1}} << moves);
endmodule
