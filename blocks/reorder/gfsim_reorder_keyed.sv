// Holds tokens of any keys, and puts them out in the order of a key that counts up and wraps.
module gfsim_reorder_keyed #(
    parameter int BITS = 8,
    parameter int IN_RATE = 1,
    parameter int OUT_RATE = 1,
    parameter int ENTRIES = 4,
    parameter int KEY_OFFSET = 0,
    parameter int KEY_BITS = 4,
    parameter logic [63:0] START = 0
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic [      IN_RATE-1:0] in_valid_i,
    output logic [      IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*BITS-1:0] in_data_i,
    output logic [             31:0] entered_o,
    input  logic [             31:0] most_i,
    output logic [             31:0] retiring_o,
    output logic [OUT_RATE*BITS-1:0] retired_o
);
  logic [ENTRIES*BITS-1:0] tokens_q, tokens_d;
  logic [ENTRIES-1:0] used_q, used_d;
  logic [KEY_BITS-1:0] next_q;
  logic [31:0] free;
  logic entering;

  always_comb begin
    tokens_d = tokens_q;
    used_d = used_q;
    in_ready_o = '0;
    retired_o = 0;
    {entered_o, retiring_o} = '0;
    free = '0;
    entering = 1'b1;
    for (int lane = 0; lane < IN_RATE; lane++) begin
      entering = entering && in_valid_i[lane] && !(&used_d);
      if (entering)
        for (int e = 0; e < ENTRIES; e++)
          if (!used_d[e]) free = e;
          else if (tokens_d[e*BITS+KEY_OFFSET+:KEY_BITS] == in_data_i[lane*BITS+KEY_OFFSET+:KEY_BITS])
            entering = 1'b0;
      if (entering) begin
        tokens_d[free*BITS+:BITS] = in_data_i[lane*BITS+:BITS];
        used_d[free] = 1'b1;
        in_ready_o[lane] = 1'b1;
        entered_o = lane + 1;
      end
    end

    for (int n = 0; n < OUT_RATE; n++)
      if (n == retiring_o && n < most_i)
        for (int e = 0; e < ENTRIES; e++)
          if (used_d[e] && tokens_d[e*BITS+KEY_OFFSET+:KEY_BITS] == next_q + KEY_BITS'(n)) begin
            retired_o[n*BITS+:BITS] = tokens_d[e*BITS+:BITS];
            used_d[e] = 1'b0;
            retiring_o = n + 1;
          end
  end

  always_ff @(posedge clk_i) begin
    tokens_q <= tokens_d;
    used_q <= rst_ni ? used_d : 0;
    next_q <= rst_ni ? next_q + KEY_BITS'(retiring_o) : KEY_BITS'(START);
  end
endmodule
