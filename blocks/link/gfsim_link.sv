// A channel of limited bandwidth. Each token is stamped, as it enters, with the cycle at which it is through.
module gfsim_link #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int ENTRIES = 16,
    parameter int BYTES_OFFSET = 0,
    parameter int BYTES_WIDTH = 8
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [         IN_RATE-1:0] in_valid_i,
    output logic [         IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [                63:0] bytes_per_cycle_i,
    output logic [        OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                31:0] waiting_entered_o,
    output logic [                31:0] waiting_left_o,
    output logic                        busy_o
);
  localparam int SlotBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1;

  logic [IN_BITS-1:0] token_q[ENTRIES];
  logic [63:0] through_q[ENTRIES];
  logic [31:0] head_q, count_q, pushes;
  logic [63:0] now_q, open_cycle_q, open_cycle_d, used_q, used_d, bytes;
  logic [IN_RATE-1:0] entering;
  logic [IN_RATE*SlotBits-1:0] slots;
  logic [IN_RATE*64-1:0] stamps;
  logic flowing;

  function automatic logic [SlotBits-1:0] slot(input logic [31:0] place);
    slot = SlotBits'(place % ENTRIES);
  endfunction

  assign busy_o = count_q != 0 && through_q[slot(head_q)] > now_q;

  always_comb begin
    out_valid_o = '0;
    for (int n = 0; n < OUT_RATE; n++) out_data_o[n*IN_BITS+:IN_BITS] = token_q[slot(head_q+n)];
    pushes = '0;
    for (int n = 0; n < OUT_RATE; n++)
      if (pushes == n && n < count_q && through_q[slot(head_q+n)] <= now_q && out_ready_i[n]) begin
        out_valid_o[n] = 1'b1;
        pushes = pushes + 1;
      end
    waiting_left_o = pushes;

    open_cycle_d = open_cycle_q < now_q ? now_q : open_cycle_q;
    used_d = open_cycle_q < now_q ? '0 : used_q;
    waiting_entered_o = '0;
    flowing = 1'b1;
    for (int n = 0; n < IN_RATE; n++) begin
      bytes = 64'(in_data_i[n*IN_BITS+BYTES_OFFSET+:BYTES_WIDTH]);
      if (bytes == 0) flowing = flowing && pushes < OUT_RATE && out_ready_i[pushes];
      else flowing = flowing && count_q - waiting_left_o + waiting_entered_o < ENTRIES;
      flowing = flowing && in_valid_i[n];
      in_ready_o[n] = flowing;
      entering[n] = flowing && bytes != 0;
      slots[n*SlotBits+:SlotBits] = slot(head_q + count_q + waiting_entered_o);
      if (entering[n]) begin
        open_cycle_d = open_cycle_d + (used_d + bytes) / bytes_per_cycle_i;
        used_d = (used_d + bytes) % bytes_per_cycle_i;
        waiting_entered_o = waiting_entered_o + 1;
      end else if (flowing) begin
        out_valid_o[pushes] = 1'b1;
        out_data_o[pushes*IN_BITS+:IN_BITS] = in_data_i[n*IN_BITS+:IN_BITS];
        pushes = pushes + 1;
      end
      stamps[n*64+:64] = open_cycle_d + 64'(used_d != 0);
    end
  end

  for (genvar n = 0; n < IN_RATE; n++) begin : g_enter
    always_ff @(posedge clk_i)
      if (entering[n]) begin
        token_q[slots[n*SlotBits+:SlotBits]]   <= in_data_i[n*IN_BITS+:IN_BITS];
        through_q[slots[n*SlotBits+:SlotBits]] <= stamps[n*64+:64];
      end
  end

  always_ff @(posedge clk_i) begin
    now_q <= rst_ni ? now_q + 1 : '0;
    open_cycle_q <= rst_ni ? open_cycle_d : '0;
    used_q <= rst_ni ? used_d : '0;
    head_q <= rst_ni ? (head_q + waiting_left_o) % ENTRIES : '0;
    count_q <= rst_ni ? count_q - waiting_left_o + waiting_entered_o : '0;
  end
endmodule
