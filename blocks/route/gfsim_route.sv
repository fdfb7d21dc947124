// Sends each token, in order, to the group that a field selects, and within it to the output that the policy picks.
module gfsim_route #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int DONE_COUNT = 0,
    parameter int DONE_RATE = 1,
    parameter int DONE_BITS = 1,
    parameter int OUT_COUNT = 2,
    parameter int OUT_RATE = 1,
    parameter int BY_OFFSET = 0,
    parameter int BY_WIDTH = 1,
    parameter int BY_COUNT = 1,
    parameter int ID_OFFSET = 0,
    parameter int ID_WIDTH = 1,
    parameter int POLICY = 0,
    parameter int GROUPS_COUNT = 1,
    parameter logic [64*GROUPS_COUNT-1:0] GROUPS = 64'd2,
    parameter int WIDTH = 1
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic [                   IN_RATE-1:0] in_valid_i,
    output logic [                   IN_RATE-1:0] in_ready_o,
    input  logic [           IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [                 DONE_RATE-1:0] done_valid_i,
    output logic [                 DONE_RATE-1:0] done_ready_o,
    input  logic [       DONE_RATE*DONE_BITS-1:0] done_data_i,
    output logic [        OUT_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [OUT_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o,
    input  logic [              OUT_COUNT*32-1:0] out_held_i,
    output logic                                  error_o,
    output logic                                  busy_o
);
  localparam int LeastLoaded = 1, Rotating = 2;
  localparam int Moves = WIDTH < IN_RATE ? WIDTH : IN_RATE;
  localparam int MoveBits = Moves > 1 ? $clog2(Moves) : 1;
  localparam int PortBits = OUT_COUNT > 1 ? $clog2(OUT_COUNT) : 1;

  logic [GROUPS_COUNT*PortBits-1:0] turn_q, turn_d;  // whose turn it is, counted within each group
  logic [OUT_COUNT*OUT_RATE*MoveBits-1:0] origin;  // the input lane of each output lane
  logic [OUT_COUNT*32-1:0] known_loads, loads;
  logic [Moves*PortBits-1:0] ports;  // where each move goes
  logic [63:0] choice;
  logic [31:0] first, size, turn, port, lane, best, best_lane;
  logic moving, placed, bad_done;

  assign done_ready_o = '1;
  if (DONE_COUNT != 0) begin : g_until_done
    logic [PortBits-1:0] port_of_q[1<<ID_WIDTH];
    logic [OUT_COUNT*32-1:0] loads_q;
    logic [31:0] unloaded;

    initial for (int id = 0; id < 1 << ID_WIDTH; id++) port_of_q[id] = '0;
    always_comb begin
      known_loads = loads_q;
      bad_done = 1'b0;
      for (int n = 0; n < DONE_RATE; n++) begin
        unloaded = 32'(port_of_q[done_data_i[n*DONE_BITS+ID_OFFSET+:ID_WIDTH]]);
        if (done_valid_i[n]) begin
          bad_done = bad_done || known_loads[unloaded*32+:32] == 0;
          known_loads[unloaded*32+:32] = known_loads[unloaded*32+:32] - 1;
        end
      end
    end
    always_ff @(posedge clk_i) loads_q <= rst_ni ? loads : 0;
    for (genvar move = 0; move < Moves; move++) begin : g_remember
      always_ff @(posedge clk_i)
        if (rst_ni && in_ready_o[move])
          port_of_q[in_data_i[move*IN_BITS+ID_OFFSET+:ID_WIDTH]] <= ports[move*PortBits+:PortBits];
    end
  end else begin : g_while_queued
    assign known_loads = out_held_i;
    assign bad_done = 1'b0;
  end

  always_comb begin
    in_ready_o = '0;
    out_valid_o = '0;
    origin = '0;
    ports = 0;
    loads = known_loads;
    turn_d = turn_q;
    {error_o, busy_o, placed} = '0;
    choice = '0;
    {first, size} = '0;
    {turn, port} = '0;
    {best, best_lane} = '0;
    lane = '0;
    moving = 1'b1;
    for (int move = 0; move < Moves; move++)
      if (moving && in_valid_i[move]) begin
        choice = BY_COUNT == 0 ? '0 : 64'(in_data_i[move*IN_BITS+BY_OFFSET+:BY_WIDTH]);
        error_o = choice >= 64'(GROUPS_COUNT);
        first = '0;
        for (int group = 0; group < GROUPS_COUNT; group++)
          if (64'(group) < choice) first = first + GROUPS[64*group+:32];
          else if (64'(group) == choice) begin
            size = GROUPS[64*group+:32];
            turn = 32'(turn_d[group*PortBits+:PortBits]);
          end

        // Each output that the policy may try, from the turn on, and in it the first lane that is still free.
        placed = 1'b0;
        best = first + turn;
        for (int step = 0; step < (POLICY == Rotating ? 1 : OUT_COUNT); step++)
          if (step < size && !error_o) begin
            port = first + (turn + step < size ? turn + step : turn + step - size);
            for (int n = 0; n < OUT_RATE; n++) begin
              lane = port * OUT_RATE + n;
              if (out_ready_i[lane] && !out_valid_o[lane] &&
                  (!placed || POLICY == LeastLoaded && loads[port*32+:32] < loads[best*32+:32])) begin
                {best, best_lane} = {port, lane};
                placed = 1'b1;
              end
            end
          end

        if (placed) begin
          out_valid_o[best_lane] = 1'b1;
          origin[best_lane*MoveBits+:MoveBits] = MoveBits'(move);
          ports[move*PortBits+:PortBits] = PortBits'(best);
          loads[best*32+:32] = loads[best*32+:32] + 1;
        end
        if ((placed || POLICY == Rotating) && !error_o)
          turn_d[32'(choice)*PortBits+:PortBits] = best + 1 == first + size ? '0 : PortBits'(best + 1 - first);
        in_ready_o[move] = placed;
        moving = placed;
      end
    error_o = error_o || bad_done;

    // A stalled token moves later with no help, if the turn can come to an output that has room.
    if (POLICY == Rotating && !moving)
      for (int other = 0; other < OUT_COUNT; other++)
        if (other >= first && other < first + size && out_ready_i[other*OUT_RATE]) busy_o = 1'b1;
  end

  always_comb
    for (int n = 0; n < OUT_COUNT * OUT_RATE; n++)
      out_data_o[n*IN_BITS+:IN_BITS] = in_data_i[origin[n*MoveBits+:MoveBits]*IN_BITS+:IN_BITS];

  always_ff @(posedge clk_i) turn_q <= rst_ni ? turn_d : '0;

  logic unused_inputs;
  assign unused_inputs =
      ^{in_valid_i, done_valid_i, done_data_i, out_held_i, ports, best_lane, 32'(ID_OFFSET + ID_WIDTH)};
endmodule
