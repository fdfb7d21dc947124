// Lets a token through for credits of its key. A credit that comes back can be spent in the same cycle.
module gfsim_credit #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int RETURNED_RATE = 1,
    parameter int RETURNED_BITS = 8,
    parameter int CREDITS = 4,
    parameter int AMOUNT_OFFSET = 0,
    parameter int AMOUNT_WIDTH = 1,
    parameter int AMOUNT_COUNT = 0,
    parameter int KEYS = 1,
    parameter int SURPLUS = 0,
    parameter int COST_OFFSET = 0,
    parameter int COST_WIDTH = 1,
    parameter int COST_COUNT = 0,
    parameter int KEY_OFFSET = 0,
    parameter int KEY_WIDTH = 1,
    parameter int KEY_COUNT = 0,
    parameter int RETURN_KEY_OFFSET = 0,
    parameter int RETURN_KEY_WIDTH = 1
) (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic [                    IN_RATE-1:0] in_valid_i,
    output logic [                    IN_RATE-1:0] in_ready_o,
    input  logic [            IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [                   OUT_RATE-1:0] out_valid_o,
    input  logic [                   OUT_RATE-1:0] out_ready_i,
    output logic [           OUT_RATE*IN_BITS-1:0] out_data_o,
    input  logic [              RETURNED_RATE-1:0] returned_valid_i,
    output logic [              RETURNED_RATE-1:0] returned_ready_o,
    input  logic [RETURNED_RATE*RETURNED_BITS-1:0] returned_data_i,
    output logic [                           31:0] spent_entered_o,
    output logic [                           31:0] spent_left_o,
    output logic                                   error_o
);
  localparam int Kept = 1;
  localparam int Width = IN_RATE < OUT_RATE ? IN_RATE : OUT_RATE;
  localparam logic [31:0] Most = SURPLUS == Kept || CREDITS == 0 ? '1 : CREDITS;

  logic [KEYS*32-1:0] spent_q, spent_d;  // a key has CREDITS less this, which wraps if it has more
  logic [63:0] key, amount;
  logic [31:0] count;
  logic moving, unused_inputs;

  assign out_data_o = (OUT_RATE * IN_BITS)'(in_data_i);
  assign returned_ready_o = '1;
  assign unused_inputs = ^{in_valid_i, in_data_i, out_ready_i, returned_data_i};

  always_comb begin
    spent_d = spent_q;
    {spent_entered_o, spent_left_o} = '0;
    in_ready_o = '0;
    out_valid_o = '0;
    error_o = 1'b0;
    for (int lane = 0; lane < RETURNED_RATE; lane++) begin
      key = KEY_COUNT == 0 ? 0 : 64'(returned_data_i[lane*RETURNED_BITS+RETURN_KEY_OFFSET+:RETURN_KEY_WIDTH]);
      amount = AMOUNT_COUNT == 0 ? 1 : 64'(returned_data_i[lane*RETURNED_BITS+AMOUNT_OFFSET+:AMOUNT_WIDTH]);
      count = CREDITS - spent_d[32'(key)*32+:32];
      if (returned_valid_i[lane]) begin
        if (key >= 64'(KEYS) || amount > 64'(Most) - 64'(count)) error_o = 1'b1;
        else spent_d[32'(key)*32+:32] = spent_d[32'(key)*32+:32] - 32'(amount);
        spent_left_o = spent_left_o + 32'(amount);
      end
    end

    moving = 1'b1;
    for (int lane = 0; lane < Width; lane++) begin
      key = KEY_COUNT == 0 ? 0 : 64'(in_data_i[lane*IN_BITS+KEY_OFFSET+:KEY_WIDTH]);
      amount = COST_COUNT == 0 ? 1 : 64'(in_data_i[lane*IN_BITS+COST_OFFSET+:COST_WIDTH]);
      count = CREDITS - spent_d[32'(key)*32+:32];
      moving = moving && in_valid_i[lane];
      if (moving && key >= 64'(KEYS)) error_o = 1'b1;
      moving = moving && key < 64'(KEYS) && amount <= 64'(count) && out_ready_i[lane];
      if (moving) begin
        spent_d[32'(key)*32+:32] = spent_d[32'(key)*32+:32] + 32'(amount);
        spent_entered_o = spent_entered_o + 32'(amount);
        in_ready_o[lane] = 1'b1;
        out_valid_o[lane] = 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) spent_q <= rst_ni ? spent_d : 0;
endmodule
