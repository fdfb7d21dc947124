// Lanes that each hold one token for its price. Lower lanes complete first.
module gfsim_engine #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1
) (
    input  logic                                clk_i,
    input  logic                                rst_ni,
    input  logic [        IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [        IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [     IN_COUNT*IN_RATE*64-1:0] price_i,
    output logic [                OUT_RATE-1:0] out_valid_o,
    input  logic [                OUT_RATE-1:0] out_ready_i,
    output logic [        OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [             IN_COUNT*32-1:0] busy_entered_o,
    output logic [             IN_COUNT*32-1:0] busy_left_o,
    output logic                                busy_o
);
  localparam int LaneBits = IN_COUNT > 1 ? $clog2(IN_COUNT) : 1;

  logic [IN_BITS-1:0] token_q[IN_COUNT];
  logic [IN_COUNT-1:0] holding_q, running, starting, completing;
  logic [OUT_RATE*LaneBits-1:0] origin;  // the lane that each completion comes from
  logic [31:0] completions;
  logic unused_behind_head;

  assign unused_behind_head = ^{in_valid_i, in_data_i, price_i};
  assign busy_o = |running;

  always_comb begin
    in_ready_o = '0;
    out_valid_o = '0;
    origin = '0;
    completions = '0;
    for (int lane = 0; lane < IN_COUNT; lane++) begin
      completing[lane] =
          holding_q[lane] && !running[lane] && completions < OUT_RATE && out_ready_i[completions];
      if (completing[lane]) begin
        out_valid_o[completions] = 1'b1;
        origin[completions*LaneBits+:LaneBits] = LaneBits'(lane);
        completions = completions + 1;
      end
      starting[lane] = in_valid_i[lane*IN_RATE] && (!holding_q[lane] || completing[lane]);
      in_ready_o[lane*IN_RATE] = starting[lane];
      busy_entered_o[lane*32+:32] = 32'(starting[lane]);
      busy_left_o[lane*32+:32] = 32'(completing[lane]);
    end
  end

  always_comb
    for (int n = 0; n < OUT_RATE; n++) out_data_o[n*IN_BITS+:IN_BITS] = token_q[origin[n*LaneBits+:LaneBits]];

  for (genvar lane = 0; lane < IN_COUNT; lane++) begin : g_lane
    logic [63:0] left_q;  // cycles of the price, this one included

    assign running[lane] = holding_q[lane] && left_q > 1;
    always_ff @(posedge clk_i)
      if (starting[lane]) begin
        token_q[lane] <= in_data_i[lane*IN_RATE*IN_BITS+:IN_BITS];
        left_q <= price_i[lane*IN_RATE*64+:64];
      end else if (running[lane]) left_q <= left_q - 1;
  end

  always_ff @(posedge clk_i) holding_q <= rst_ni ? holding_q & ~completing | starting : '0;
endmodule
