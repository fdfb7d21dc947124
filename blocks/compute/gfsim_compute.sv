// Puts the results of a function, which the parent evaluates on every lane, into the fields of each token.
module gfsim_compute #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int OUT_BITS = 8,
    parameter int FUNCTION_COUNT = 1,
    parameter logic [128*FUNCTION_COUNT-1:0] TARGETS = {64'd8, 64'd0},
    parameter int REST = 0
) (
    input  logic [                  IN_RATE-1:0] in_valid_i,
    output logic [                  IN_RATE-1:0] in_ready_o,
    input  logic [          IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [IN_RATE*FUNCTION_COUNT*64-1:0] function_i,
    output logic [                 OUT_RATE-1:0] out_valid_o,
    input  logic [                 OUT_RATE-1:0] out_ready_i,
    output logic [        OUT_RATE*OUT_BITS-1:0] out_data_o
);
  localparam int Width = IN_RATE < OUT_RATE ? IN_RATE : OUT_RATE;
  localparam int Kept = 0;

  logic [OUT_BITS-1:0] token, mask;
  logic unused_inputs;

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(Width)
  );
  assign unused_inputs = ^{in_data_i, function_i};

  always_comb begin
    out_data_o = '0;
    token = '0;
    mask = '0;
    for (int lane = 0; lane < Width; lane++)
      if (in_valid_i[lane]) begin
        token = REST == Kept ? OUT_BITS'(in_data_i[lane*IN_BITS+:IN_BITS]) : '0;
        for (int r = 0; r < FUNCTION_COUNT; r++) begin
          mask = ~({OUT_BITS{1'b1}} << TARGETS[128*r+64+:32]) << TARGETS[128*r+:32];
          token = token & ~mask | OUT_BITS'(function_i[(lane*FUNCTION_COUNT+r)*64+:64]) << TARGETS[128*r+:32] & mask;
        end
        out_data_o[lane*OUT_BITS+:OUT_BITS] = token;
      end
  end
endmodule
