// Moves tokens from many inputs to the outputs that a field names, and decides who goes first.
module gfsim_crossbar #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int OUT_COUNT = 2,
    parameter int BY_OFFSET = 0,
    parameter int BY_WIDTH = 1,
    parameter int BY_COUNT = 1,  // with 0, every token is for the first output
    parameter int POLICY = 0
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic [          IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [          IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [  IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [OUT_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic                                  error_o
);
  localparam bit Priority = POLICY == 1;
  localparam int Lanes = IN_COUNT * IN_RATE;
  localparam int LaneBits = Lanes > 1 ? $clog2(Lanes) : 1;
  localparam int PortBits = $clog2(IN_COUNT + 1);
  localparam int FillBits = $clog2(OUT_RATE + 1);
  // By priority, the lanes of each input in a row. By turns, two passes over the inputs in each round: first
  // those at or after their output's pointer, then the others.
  localparam int Steps = Priority ? Lanes : 2 * Lanes;

  logic [OUT_COUNT*PortBits-1:0] pointer_q, pointer_d;  // the input after the last that each output served
  logic [OUT_COUNT*FillBits-1:0] filled;
  logic [OUT_COUNT*OUT_RATE*LaneBits-1:0] origin;
  logic [31:0] port, round, lane, target, fill;
  logic [63:0] choice;
  logic has_turn;

  always_comb begin
    in_ready_o = '0;
    out_valid_o = '0;
    error_o = 1'b0;
    pointer_d = pointer_q;
    filled = '0;
    origin = '0;
    {choice, target, fill, has_turn} = '0;
    for (int step = 0; step < Steps; step++) begin
      port  = Priority ? step / IN_RATE : step % IN_COUNT;
      round = Priority ? step % IN_RATE : step / (2 * IN_COUNT);
      lane  = port * IN_RATE + round;
      if (in_valid_i[lane] && !in_ready_o[lane] && (round == 0 || in_ready_o[lane-1])) begin
        choice = BY_COUNT == 0 ? '0 : 64'(in_data_i[lane*IN_BITS+BY_OFFSET+:BY_WIDTH]);
        target = 32'(choice);
        fill = 32'(filled[target*FillBits+:FillBits]);
        has_turn = Priority || step / IN_COUNT % 2 == 1 || port >= 32'(pointer_d[target*PortBits+:PortBits]);
        if (choice >= 64'(OUT_COUNT)) error_o = 1'b1;
        else if (has_turn && fill < OUT_RATE && out_ready_i[target*OUT_RATE+fill]) begin
          in_ready_o[lane] = 1'b1;
          out_valid_o[target*OUT_RATE+fill] = 1'b1;
          origin[(target*OUT_RATE+fill)*LaneBits+:LaneBits] = LaneBits'(lane);
          filled[target*FillBits+:FillBits] = FillBits'(fill + 1);
          pointer_d[target*PortBits+:PortBits] = PortBits'(port + 1);
        end
      end
    end
  end

  always_comb
    for (int n = 0; n < OUT_COUNT * OUT_RATE; n++)
      out_data_o[n*IN_BITS+:IN_BITS] = in_data_i[origin[n*LaneBits+:LaneBits]*IN_BITS+:IN_BITS];

  always_ff @(posedge clk_i) pointer_q <= rst_ni ? pointer_d : '0;
endmodule
