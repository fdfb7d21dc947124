// Lets a token through for each credit. A credit that comes back can be spent in the same cycle.
module gfsim_credit #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int RETURNED_RATE = 1,
    parameter int RETURNED_BITS = 8,
    parameter int CREDITS = 4,
    parameter int AMOUNT_OFFSET = 0,
    parameter int AMOUNT_WIDTH = 1,
    parameter int AMOUNT_COUNT = 0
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
  localparam int CountBits = $clog2(CREDITS + 1);

  logic [CountBits-1:0] spent_q, owed;
  logic [63:0] amount;
  logic unused_inputs;

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(CREDITS - 32'(owed))
  );
  assign out_data_o = (OUT_RATE * IN_BITS)'(in_data_i);
  assign returned_ready_o = '1;
  gfsim_count #(.LANES(OUT_RATE)) i_spent_entered (.lanes_i(out_valid_o), .count_o(spent_entered_o));
  assign spent_left_o = 32'(spent_q) - 32'(owed);
  assign unused_inputs = ^{in_data_i, returned_data_i};

  always_comb begin
    owed = spent_q;
    error_o = 1'b0;
    amount = 1;
    for (int lane = 0; lane < RETURNED_RATE; lane++)
      if (returned_valid_i[lane]) begin
        if (AMOUNT_COUNT != 0) amount = 64'(returned_data_i[lane*RETURNED_BITS+AMOUNT_OFFSET+:AMOUNT_WIDTH]);
        if (amount > 64'(owed)) error_o = 1'b1;
        else owed = owed - CountBits'(amount);
      end
  end

  always_ff @(posedge clk_i) spent_q <= rst_ni ? owed + CountBits'(spent_entered_o) : '0;
endmodule
