// RATIO narrow tokens to one wide token, or back. Either way, a cycle sees a row of narrow tokens that
// starts with the parts that are done of an unfinished wide one.
module gfsim_adapt #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int OUT_BITS = 16,
    parameter int RATIO = 2,
    parameter int DIRECTION = 0,
    parameter int PIECES_COUNT = 8,
    parameter logic [64*PIECES_COUNT-1:0] PIECES = {64'd8, 64'd8, 64'd0, 64'd1, 64'd8, 192'd0}
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    input  logic [          IN_RATE-1:0] in_valid_i,
    output logic [          IN_RATE-1:0] in_ready_o,
    input  logic [  IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [         OUT_RATE-1:0] out_valid_o,
    input  logic [         OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*OUT_BITS-1:0] out_data_o,
    output logic [                 31:0] parts_entered_o,
    output logic [                 31:0] parts_left_o
);
  localparam bit Widens = DIRECTION == 0;
  localparam int PartBits = Widens ? IN_BITS : OUT_BITS;
  localparam int GroupBits = RATIO * PartBits;
  localparam int DoneBits = RATIO > 1 ? $clog2(RATIO) : 1;

  logic [DoneBits-1:0] done_q;
  logic [31:0] done, offered, room, offered_parts, room_for_parts, parts, wholes;

  assign done = 32'(done_q);
  gfsim_count #(.LANES(IN_RATE)) i_offered (.lanes_i(in_valid_i), .count_o(offered));
  gfsim_count #(.LANES(OUT_RATE)) i_room (.lanes_i(out_ready_i), .count_o(room));
  assign offered_parts = Widens ? offered : offered * RATIO - done;
  assign room_for_parts = Widens ? room * RATIO + RATIO - 1 - done : room;
  assign parts = offered_parts < room_for_parts ? offered_parts : room_for_parts;
  assign wholes = (done + parts) / RATIO;

  assign in_ready_o = ~({IN_RATE{1'b1}} << (Widens ? parts : wholes));
  assign out_valid_o = ~({OUT_RATE{1'b1}} << (Widens ? wholes : parts));
  assign parts_entered_o = parts;
  assign parts_left_o = wholes * RATIO;

  always_ff @(posedge clk_i) done_q <= rst_ni ? DoneBits'(done + parts - parts_left_o) : '0;

  if (Widens) begin : g_widen
    logic [GroupBits-1:0] unfinished_q;
    logic [(OUT_RATE+1)*GroupBits-1:0] row;

    always_comb
      for (int n = 0; n < (OUT_RATE + 1) * RATIO; n++)
        if (n < done) row[n*PartBits+:PartBits] = unfinished_q[n%RATIO*PartBits+:PartBits];
        else row[n*PartBits+:PartBits] = in_data_i[(n-done)*PartBits+:PartBits];
    always_ff @(posedge clk_i) unfinished_q <= row[wholes*GroupBits+:GroupBits];

    for (genvar lane = 0; lane < OUT_RATE; lane++) begin : g_lane
      gfsim_pieces #(
          .PART_BITS(PartBits), .FROM_BITS(GroupBits), .TO_BITS(OUT_BITS),
          .PIECES_COUNT(PIECES_COUNT), .PIECES(PIECES)
      ) i_gather (.from_i(row[lane*GroupBits+:GroupBits]), .to_o(out_data_o[lane*OUT_BITS+:OUT_BITS]));
    end
  end else begin : g_narrow
    logic [IN_RATE*GroupBits-1:0] row;

    for (genvar lane = 0; lane < IN_RATE; lane++) begin : g_lane
      gfsim_pieces #(
          .PART_BITS(PartBits), .FROM_BITS(IN_BITS), .TO_BITS(GroupBits), .SCATTER(1'b1),
          .PIECES_COUNT(PIECES_COUNT), .PIECES(PIECES)
      ) i_scatter (.from_i(in_data_i[lane*IN_BITS+:IN_BITS]), .to_o(row[lane*GroupBits+:GroupBits]));
    end
    always_comb
      for (int n = 0; n < OUT_RATE; n++) out_data_o[n*PartBits+:PartBits] = row[(done+n)*PartBits+:PartBits];
  end
endmodule
