// Gives each token the lowest free id. An id that comes back is free in the same cycle.
module gfsim_pool #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int RETURNED_RATE = 1,
    parameter int RETURNED_BITS = 8,
    parameter int IDS = 16,
    parameter int ID_OFFSET = 0,
    parameter int ID_WIDTH = 4,
    parameter int RETURNED_ID_OFFSET = 0,
    parameter int RETURNED_ID_WIDTH = 4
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
    output logic [                           31:0] taken_entered_o,
    output logic [                           31:0] taken_left_o,
    output logic                                   error_o
);
  localparam int IdBits = IDS > 1 ? $clog2(IDS) : 1;
  localparam int CountBits = $clog2(IDS + 1);

  logic [IDS-1:0] kept, taken_q, taken_d;
  logic [CountBits-1:0] count_q;
  logic [63:0] returned_id;
  logic [IdBits-1:0] lowest;
  logic unused_inputs;

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(IDS - 32'(count_q) + taken_left_o)
  );
  assign returned_ready_o = '1;
  gfsim_count #(.LANES(OUT_RATE)) i_taken_entered (.lanes_i(out_valid_o), .count_o(taken_entered_o));
  gfsim_count #(.LANES(RETURNED_RATE)) i_taken_left (.lanes_i(returned_valid_i), .count_o(taken_left_o));
  assign unused_inputs = ^{in_data_i, returned_data_i};

  always_comb begin
    kept = taken_q;
    error_o = 1'b0;
    returned_id = '0;
    for (int lane = 0; lane < RETURNED_RATE; lane++)
      if (returned_valid_i[lane]) begin
        returned_id = 64'(returned_data_i[lane*RETURNED_BITS+RETURNED_ID_OFFSET+:RETURNED_ID_WIDTH]);
        if (returned_id < 64'(IDS) && kept[IdBits'(returned_id)]) kept[IdBits'(returned_id)] = 1'b0;
        else error_o = 1'b1;
      end
  end

  always_comb begin
    out_data_o = (OUT_RATE * IN_BITS)'(in_data_i);
    taken_d = kept;
    lowest = '0;
    for (int lane = 0; lane < OUT_RATE; lane++)
      if (out_valid_o[lane]) begin
        for (int id = IDS - 1; id >= 0; id--) if (!taken_d[id]) lowest = IdBits'(id);
        taken_d[lowest] = 1'b1;
        out_data_o[lane*IN_BITS+ID_OFFSET+:ID_WIDTH] = ID_WIDTH'(lowest);
      end
  end

  always_ff @(posedge clk_i) begin
    taken_q <= rst_ni ? taken_d : '0;
    count_q <= rst_ni ? CountBits'(32'(count_q) + taken_entered_o - taken_left_o) : '0;
  end
endmodule
