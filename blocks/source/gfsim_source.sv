// Offers the tokens that it is fed, in order, unless it is held or their time has not come.
module gfsim_source #(
    parameter int HOLD_RATE = 1,
    parameter int HOLD_BITS = 1,
    parameter int OUT_RATE = 1,
    parameter int OUT_BITS = 8,
    parameter int NOT_BEFORE_COUNT = 0,
    parameter int NOT_BEFORE_OFFSET = 0,
    parameter int NOT_BEFORE_WIDTH = 1,
    parameter int HELD_COUNT = 0,
    parameter int HELD_OFFSET = 0,
    parameter int HELD_WIDTH = 1
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic [           OUT_RATE-1:0] feed_valid_i,
    output logic [           OUT_RATE-1:0] feed_ready_o,
    input  logic [  OUT_RATE*OUT_BITS-1:0] feed_data_i,
    input  logic [          HOLD_RATE-1:0] hold_valid_i,
    output logic [          HOLD_RATE-1:0] hold_ready_o,
    input  logic [HOLD_RATE*HOLD_BITS-1:0] hold_data_i,
    output logic [           OUT_RATE-1:0] out_valid_o,
    input  logic [           OUT_RATE-1:0] out_ready_i,
    output logic [  OUT_RATE*OUT_BITS-1:0] out_data_o,
    output logic                           busy_o
);
  logic held_q, held_d, offering;
  logic [63:0] cycle_q;

  assign hold_ready_o = '1;
  always_comb begin
    held_d = held_q;
    for (int lane = 0; lane < HOLD_RATE; lane++)
      if (HELD_COUNT != 0 && hold_valid_i[lane])
        held_d = |hold_data_i[lane*HOLD_BITS+HELD_OFFSET+:HELD_WIDTH];
  end

  always_comb begin
    offering = !held_d;
    for (int lane = 0; lane < OUT_RATE; lane++) begin
      if (!feed_valid_i[lane]) offering = 1'b0;
      if (NOT_BEFORE_COUNT != 0 &&
          64'(feed_data_i[lane*OUT_BITS+NOT_BEFORE_OFFSET+:NOT_BEFORE_WIDTH]) > cycle_q)
        offering = 1'b0;
      out_valid_o[lane] = offering;
    end
  end

  assign out_data_o = feed_data_i;
  assign feed_ready_o = out_valid_o & out_ready_i;
  assign busy_o = !held_d && feed_valid_i[0] && !out_valid_o[0];

  always_ff @(posedge clk_i) begin
    held_q  <= rst_ni && held_d;
    cycle_q <= rst_ni ? cycle_q + 1 : '0;
  end
endmodule
