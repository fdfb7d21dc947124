// SimQueue: one ordered FIFO that moves up to RATE tokens a cycle at each end.
// Valid and ready lanes form a prefix, and a lane moves when it has both.
module gfsim_sim_queue #(
    parameter int BITS = 8,
    parameter int DEPTH = 2,
    parameter int LATENCY = 1,
    parameter int RATE = 1,
    parameter int REFILL = 0
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic [     RATE-1:0] push_valid_i,
    output logic [     RATE-1:0] push_ready_o,
    input  logic [RATE*BITS-1:0] push_data_i,
    output logic [     RATE-1:0] pop_valid_o,
    input  logic [     RATE-1:0] pop_ready_i,
    output logic [RATE*BITS-1:0] pop_data_o,
    output logic                 busy_o         // a token is in flight
);
  localparam int SlotBits = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam int CountBits = $clog2(DEPTH + 1);

  logic [BITS-1:0] slots_q[DEPTH];
  logic [SlotBits-1:0] head_q;
  logic [CountBits-1:0] count_q;
  logic [31:0] count, pushes, pops, room, visible;

  // The slot `ahead` places behind the head, for `ahead` up to DEPTH.
  function automatic logic [SlotBits-1:0] slot(input logic [SlotBits-1:0] head, input logic [31:0] ahead);
    slot = SlotBits'(32'(head) + ahead >= DEPTH ? 32'(head) + ahead - DEPTH : 32'(head) + ahead);
  endfunction

  assign count = 32'(count_q);
  gfsim_count #(RATE) u_pushes (.lanes_i(push_valid_i & push_ready_o), .count_o(pushes));
  gfsim_count #(RATE) u_pops (.lanes_i(pop_valid_o & pop_ready_i), .count_o(pops));
  assign push_ready_o = ~({RATE{1'b1}} << room);
  assign pop_valid_o = ~({RATE{1'b1}} << visible);

  // The only paths between the two ends are push to pop at latency 0, and pop to push with refill.
  if (REFILL != 0) begin : g_refill
    assign room = DEPTH - count + pops;
  end else begin : g_no_refill
    assign room = DEPTH - count;
  end

  if (LATENCY == 0) begin : g_bypass
    assign visible = count + pushes;
    always_comb
      for (int lane = 0; lane < RATE; lane++)
        if (lane < count) pop_data_o[lane*BITS+:BITS] = slots_q[slot(head_q, lane)];
        else pop_data_o[lane*BITS+:BITS] = push_data_i[(lane-count)*BITS+:BITS];
  end else begin : g_stored
    always_comb
      for (int lane = 0; lane < RATE; lane++) pop_data_o[lane*BITS+:BITS] = slots_q[slot(head_q, lane)];
  end

  if (LATENCY == 1) begin : g_next_cycle
    assign visible = count;
  end

  // Tokens arrive in order, so only the first RATE in flight need to be compared with the clock.
  if (LATENCY > 1) begin : g_delayed
    localparam int ClockBits = $clog2(LATENCY);
    logic [ClockBits-1:0] clock_q, due_q[DEPTH];
    logic [CountBits-1:0] arrived_q;
    logic [RATE-1:0] arriving;
    logic [31:0] arrivals;

    assign visible = 32'(arrived_q);
    assign busy_o = arrived_q != count_q;
    always_comb
      for (int lane = 0; lane < RATE; lane++)
        arriving[lane] = visible + lane < count && due_q[slot(head_q, visible+lane)] == clock_q;
    gfsim_count #(RATE) u_arrivals (.lanes_i(arriving), .count_o(arrivals));

    always_ff @(posedge clk_i) begin
      clock_q   <= rst_ni ? clock_q + 1'b1 : '0;
      arrived_q <= rst_ni ? CountBits'(visible + arrivals - pops) : '0;
    end
    for (genvar lane = 0; lane < RATE; lane++) begin : g_stamp
      always_ff @(posedge clk_i)
        if (lane < pushes) due_q[slot(slot(head_q, count), lane)] <= clock_q + ClockBits'(LATENCY - 1);
    end
  end else begin : g_prompt
    assign busy_o = 1'b0;
  end

  for (genvar lane = 0; lane < RATE; lane++) begin : g_write
    always_ff @(posedge clk_i)
      if (lane < pushes) slots_q[slot(slot(head_q, count), lane)] <= push_data_i[lane*BITS+:BITS];
  end

  always_ff @(posedge clk_i) begin
    head_q  <= rst_ni ? slot(head_q, pops) : '0;
    count_q <= rst_ni ? CountBits'(count + pushes - pops) : '0;
  end

`ifdef FORMAL
  always_comb begin
    assert (count <= DEPTH && 32'(head_q) < DEPTH);
    assert (count + pushes <= DEPTH + (REFILL != 0 ? pops : 0));  // no overflow
    assert (pops <= count + (LATENCY == 0 ? pushes : 0));  // no underflow
    assert (LATENCY == 0 || visible <= count);
  end
`endif
endmodule
