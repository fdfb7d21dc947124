// Stages that advance together. They are a ring: the slot of the last stage becomes that of the first.
module gfsim_pipeline #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int STAGES = 2
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [         IN_RATE-1:0] in_valid_i,
    output logic [         IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                31:0] stages_entered_o,
    output logic [                31:0] stages_left_o,
    output logic                        busy_o
);
  localparam int Width = IN_RATE < OUT_RATE ? IN_RATE : OUT_RATE;
  localparam int SlotBits = STAGES > 1 ? $clog2(STAGES) : 1;
  localparam int HeldBits = $clog2(STAGES + 1);
  localparam int LaneBits = $clog2(Width + 1);

  logic [Width*IN_BITS-1:0] tokens_q[STAGES];
  logic [LaneBits-1:0] count_q[STAGES];
  logic [SlotBits-1:0] last_q;
  logic [LaneBits-1:0] sent_q;  // of the last stage's tokens
  logic [HeldBits-1:0] held_q;
  logic wrapped_q;  // every slot has been written since reset
  logic [LaneBits-1:0] unsent;
  logic [31:0] pushes, pops;
  logic advancing, wrapping, unused_lanes;

  assign unsent = wrapped_q ? count_q[last_q] - sent_q : '0;
  assign out_valid_o = ~({OUT_RATE{1'b1}} << unsent);
  assign out_data_o = (OUT_RATE * IN_BITS)'(tokens_q[last_q]) >> sent_q * IN_BITS;
  gfsim_count #(.LANES(OUT_RATE)) i_pushes (.lanes_i(out_valid_o & out_ready_i), .count_o(pushes));

  assign advancing = pushes == 32'(unsent);
  assign wrapping = 32'(last_q) == STAGES - 1;
  assign in_ready_o = advancing ? ~({IN_RATE{1'b1}} << Width) : '0;
  gfsim_count #(.LANES(IN_RATE)) i_pops (.lanes_i(in_valid_i & in_ready_o), .count_o(pops));
  assign unused_lanes = ^in_data_i;

  assign stages_entered_o = 32'(pops != 0);
  assign stages_left_o = 32'(advancing && unsent != 0);
  assign busy_o = advancing && held_q != 0;

  always_ff @(posedge clk_i)
    if (advancing) begin
      tokens_q[last_q] <= in_data_i[Width*IN_BITS-1:0];
      count_q[last_q]  <= LaneBits'(pops);
    end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      last_q <= '0;
      sent_q <= '0;
      held_q <= '0;
      wrapped_q <= 1'b0;
    end else if (advancing) begin
      last_q <= wrapping ? '0 : last_q + 1'b1;
      sent_q <= '0;
      held_q <= held_q + HeldBits'(stages_entered_o) - HeldBits'(stages_left_o);
      wrapped_q <= wrapped_q || wrapping;
    end else sent_q <= sent_q + LaneBits'(pushes);
endmodule
