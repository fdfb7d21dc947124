// Sends each token, in order, to the group that a field selects, and round-robin within the group.
module gfsim_route #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_COUNT = 2,
    parameter int OUT_RATE = 1,
    parameter int BY_OFFSET = 0,
    parameter int BY_WIDTH = 1,
    parameter int GROUPS_COUNT = 1,
    parameter logic [64*GROUPS_COUNT-1:0] GROUPS = 64'd2,
    parameter int WIDTH = 1
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic [                   IN_RATE-1:0] in_valid_i,
    output logic [                   IN_RATE-1:0] in_ready_o,
    input  logic [           IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [OUT_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic                                  error_o,
    output logic                                  busy_o
);
  localparam int Moves = WIDTH < IN_RATE ? WIDTH : IN_RATE;
  localparam int MoveBits = Moves > 1 ? $clog2(Moves) : 1;
  localparam int PortBits = OUT_COUNT > 1 ? $clog2(OUT_COUNT) : 1;

  logic [GROUPS_COUNT*PortBits-1:0] turn_q, turn_d;  // whose turn it is, counted within each group
  logic [OUT_COUNT*OUT_RATE*MoveBits-1:0] origin;  // the input lane of each output lane
  logic [63:0] choice;
  logic [31:0] first, size, turn, lane;
  logic moving, placed;

  always_comb begin
    in_ready_o = '0;
    out_valid_o = '0;
    origin = '0;
    turn_d = turn_q;
    {error_o, busy_o, placed} = '0;
    choice = '0;
    first = '0;
    size = '0;
    turn = '0;
    lane = '0;
    moving = 1'b1;
    for (int move = 0; move < Moves; move++)
      if (moving && in_valid_i[move]) begin
        choice = 64'(in_data_i[move*IN_BITS+BY_OFFSET+:BY_WIDTH]);
        error_o = choice >= 64'(GROUPS_COUNT);
        first = '0;
        for (int group = 0; group < GROUPS_COUNT; group++)
          if (64'(group) < choice) first = first + GROUPS[64*group+:32];
          else if (64'(group) == choice) begin
            size = GROUPS[64*group+:32];
            turn = 32'(turn_d[group*PortBits+:PortBits]);
            turn_d[group*PortBits+:PortBits] = turn + 1 == size ? '0 : PortBits'(turn + 1);
          end

        placed = 1'b0;
        for (int n = 0; n < OUT_RATE; n++) begin
          lane = (first + turn) * OUT_RATE + n;
          if (!placed && lane < OUT_COUNT * OUT_RATE && out_ready_i[lane] && !out_valid_o[lane]) begin
            out_valid_o[lane] = 1'b1;
            origin[lane*MoveBits+:MoveBits] = MoveBits'(move);
            placed = 1'b1;
          end
        end
        in_ready_o[move] = placed;
        moving = placed;
      end

    // A stalled token moves later with no help, if the turn can come to an output that has room.
    if (!moving)
      for (int port = 0; port < OUT_COUNT; port++)
        if (port >= first && port < first + size && out_ready_i[port*OUT_RATE]) busy_o = 1'b1;
  end

  always_comb
    for (int n = 0; n < OUT_COUNT * OUT_RATE; n++)
      out_data_o[n*IN_BITS+:IN_BITS] = in_data_i[origin[n*MoveBits+:MoveBits]*IN_BITS+:IN_BITS];

  always_ff @(posedge clk_i) turn_q <= rst_ni ? turn_d : '0;

  logic unused_past_width;
  assign unused_past_width = ^in_valid_i;
endmodule
