// The tokens of a pipelined engine that have left their lanes. The earliest to be due lands first, and of
// those that are due together, the first to have entered.
module gfsim_engine_flight #(
    parameter int BITS = 8,
    parameter int LANES = 2,
    parameter int RATE = 1,
    parameter int SLOTS = 4
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    output logic [          31:0] room_o,
    input  logic [     LANES-1:0] enter_i,
    input  logic [LANES*BITS-1:0] tokens_i,
    input  logic [  LANES*64-1:0] latencies_i,
    input  logic [      RATE-1:0] ready_i,
    output logic [          31:0] landings_o,
    output logic [ RATE*BITS-1:0] landed_o,
    output logic                  busy_o
);
  localparam int SlotBits = SLOTS > 1 ? $clog2(SLOTS) : 1;

  logic [BITS-1:0] token_q[SLOTS];
  logic [127:0] rank_q[SLOTS];  // the cycle at which it is due, above the number of those that entered before
  logic [SLOTS-1:0] used_q, staying, used_d;
  logic [63:0] cycle_q, entered_q, last_due_q, last_due_d;
  logic [LANES*SlotBits-1:0] slots;
  logic [LANES*128-1:0] ranks;
  logic [127:0] best_rank;
  logic [SlotBits-1:0] best;
  logic [31:0] count_q, entering;
  logic landing;

  assign room_o = SLOTS - count_q + landings_o;
  assign busy_o = last_due_q > cycle_q;

  always_comb begin
    staying = used_q;
    landings_o = '0;
    landed_o = 0;
    {best, best_rank} = '0;
    landing = 1'b1;
    for (int n = 0; n < RATE; n++)
      if (landing && n < count_q && ready_i[n]) begin
        best_rank = '1;
        for (int slot = 0; slot < SLOTS; slot++)
          if (staying[slot] && rank_q[slot] < best_rank) begin
            best = SlotBits'(slot);
            best_rank = rank_q[slot];
          end
        landing = best_rank[127:64] <= cycle_q;
        if (landing) begin
          staying[best] = 1'b0;
          landed_o[n*BITS+:BITS] = token_q[best];
          landings_o = n + 1;
        end
      end
  end

  always_comb begin
    used_d = staying;
    last_due_d = last_due_q;
    entering = '0;
    slots = 0;
    ranks = 0;
    for (int lane = 0; lane < LANES; lane++)
      if (enter_i[lane]) begin
        for (int slot = SLOTS - 1; slot >= 0; slot--)
          if (!used_d[slot]) slots[lane*SlotBits+:SlotBits] = SlotBits'(slot);
        used_d[slots[lane*SlotBits+:SlotBits]] = 1'b1;
        ranks[lane*128+:128] = {cycle_q + latencies_i[lane*64+:64], entered_q + 64'(entering)};
        if (ranks[lane*128+64+:64] > last_due_d) last_due_d = ranks[lane*128+64+:64];
        entering = entering + 1;
      end
  end

  for (genvar lane = 0; lane < LANES; lane++) begin : g_enter
    always_ff @(posedge clk_i)
      if (enter_i[lane]) begin
        token_q[slots[lane*SlotBits+:SlotBits]] <= tokens_i[lane*BITS+:BITS];
        rank_q[slots[lane*SlotBits+:SlotBits]] <= ranks[lane*128+:128];
      end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      used_q <= 0;
      {cycle_q, entered_q, last_due_q, count_q} <= '0;
    end else begin
      used_q <= used_d;
      cycle_q <= cycle_q + 1;
      entered_q <= entered_q + 64'(entering);
      last_due_q <= last_due_d;
      count_q <= count_q + entering - landings_o;
    end
endmodule
