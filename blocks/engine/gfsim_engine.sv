// Lanes that each hold one token for its price. Tokens whose latency is over complete first, then lower lanes.
module gfsim_engine #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int LANES = 1,
    parameter int LATENCY_COUNT = 0,
    parameter int IN_FLIGHT = 4,
    localparam int Lanes = LANES > IN_COUNT ? LANES : IN_COUNT
) (
    input  logic                                clk_i,
    input  logic                                rst_ni,
    input  logic [        IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [        IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [     IN_COUNT*IN_RATE*64-1:0] price_i,
    input  logic [     IN_COUNT*IN_RATE*64-1:0] latency_i,
    output logic [                OUT_RATE-1:0] out_valid_o,
    input  logic [                OUT_RATE-1:0] out_ready_i,
    output logic [        OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                Lanes*32-1:0] busy_entered_o,
    output logic [                Lanes*32-1:0] busy_left_o,
    output logic [                        31:0] in_flight_entered_o,
    output logic [                        31:0] in_flight_left_o,
    output logic                                busy_o
);
  localparam bit Shared = Lanes > IN_COUNT;  // all lanes take from one input
  localparam int LaneBits = Lanes > 1 ? $clog2(Lanes) : 1;

  logic [IN_BITS-1:0] token_q[Lanes];
  logic [Lanes-1:0] holding_q, running, starting, completing, has_latency, taking_off;
  logic [Lanes*32-1:0] source;  // the input lane that each lane would start from
  logic [Lanes*64-1:0] latencies;
  logic [OUT_RATE*LaneBits-1:0] origin;  // the lane that each completion comes from
  logic [OUT_RATE*IN_BITS-1:0] landed;
  logic [31:0] completions, landings, flight_room, starts;
  logic flying, unused_behind_head;

  assign unused_behind_head = ^{in_valid_i, in_data_i, price_i, latency_i};
  assign busy_o = |running || flying;
  assign in_flight_left_o = landings;

  always_comb begin
    in_ready_o = '0;
    out_valid_o = ~({OUT_RATE{1'b1}} << landings);
    origin = '0;
    completions = landings;
    in_flight_entered_o = '0;
    starts = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      completing[lane] = holding_q[lane] && !running[lane] &&
          (has_latency[lane] ? in_flight_entered_o < flight_room
                             : completions < OUT_RATE && out_ready_i[completions]);
      taking_off[lane] = completing[lane] && has_latency[lane];
      if (taking_off[lane]) in_flight_entered_o = in_flight_entered_o + 1;
      else if (completing[lane]) begin
        out_valid_o[completions] = 1'b1;
        origin[completions*LaneBits+:LaneBits] = LaneBits'(lane);
        completions = completions + 1;
      end
      source[lane*32+:32] = Shared ? starts : lane * IN_RATE;
      starting[lane] = (!Shared || starts < IN_RATE) && in_valid_i[source[lane*32+:32]] &&
          (!holding_q[lane] || completing[lane]);
      if (starting[lane]) begin
        in_ready_o[source[lane*32+:32]] = 1'b1;
        starts = starts + 1;
      end
      busy_entered_o[lane*32+:32] = 32'(starting[lane]);
      busy_left_o[lane*32+:32] = 32'(completing[lane]);
    end
  end

  always_comb
    for (int n = 0; n < OUT_RATE; n++)
      out_data_o[n*IN_BITS+:IN_BITS] =
          n < landings ? landed[n*IN_BITS+:IN_BITS] : token_q[origin[n*LaneBits+:LaneBits]];

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [63:0] left_q;  // cycles of the price, this one included
    logic [63:0] latency_q;
    logic [31:0] from;

    assign from = Shared ? source[lane*32+:32] : lane * IN_RATE;
    assign running[lane] = holding_q[lane] && left_q > 1;
    assign has_latency[lane] = LATENCY_COUNT != 0 && latency_q != 0;
    assign latencies[lane*64+:64] = latency_q;
    always_ff @(posedge clk_i)
      if (starting[lane]) begin
        token_q[lane] <= in_data_i[from*IN_BITS+:IN_BITS];
        left_q <= price_i[from*64+:64];
        latency_q <= latency_i[from*64+:64];
      end else if (running[lane]) left_q <= left_q - 1;
  end

  if (LATENCY_COUNT != 0) begin : g_pipelined
    logic [Lanes*IN_BITS-1:0] tokens;

    always_comb for (int lane = 0; lane < Lanes; lane++) tokens[lane*IN_BITS+:IN_BITS] = token_q[lane];
    gfsim_engine_flight #(.BITS(IN_BITS), .LANES(Lanes), .RATE(OUT_RATE), .SLOTS(IN_FLIGHT)) u_flight (
        .clk_i, .rst_ni,
        .room_o(flight_room), .enter_i(taking_off), .tokens_i(tokens), .latencies_i(latencies),
        .ready_i(out_ready_i), .landings_o(landings), .landed_o(landed), .busy_o(flying)
    );
  end else begin : g_unpipelined
    logic unused_latency;

    assign unused_latency = ^{latencies, taking_off, 32'(IN_FLIGHT)};
    assign {flight_room, landings, flying} = '0;
    assign landed = 0;
  end

  always_ff @(posedge clk_i) holding_q <= rst_ni ? holding_q & ~completing | starting : '0;
endmodule
