// In-order lanes that wait for each other on shared counters. Lower lanes have the first claim on an output.
module gfsim_sequencer #(
    parameter int IN_COUNT = 1,
    parameter int IN_BITS = 8,
    parameter int HEADS_COUNT = 2,
    parameter int ANSWERS_RATE = 1,
    parameter int ANSWERS_BITS = 8,
    parameter int REQUESTS_RATE = 1,
    parameter int REQUESTS_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter logic [IN_COUNT*64-1:0] LANES = 2,
    parameter int IN_FLIGHT = 8,
    parameter int COUNTERS = 2,
    parameter int ANSWERED_PRICE_COUNT = 3,
    parameter int POSTS_COUNT = 1,
    parameter int ASKS_COUNT = 1,
    parameter int LANE_OFFSET = 0,
    parameter int LANE_WIDTH = 1,
    parameter int GATE_OFFSET = 1,
    parameter int GATE_WIDTH = 1,
    parameter int GATE_COUNT_OFFSET = 2,
    parameter int GATE_COUNT_WIDTH = 1,
    parameter int AWAIT_OFFSET = 3,
    parameter int AWAIT_WIDTH = 1,
    parameter int AWAIT_COUNT_OFFSET = 4,
    parameter int AWAIT_COUNT_WIDTH = 1,
    parameter int POSTS_OFFSET = 5,
    parameter int POSTS_WIDTH = 1,
    parameter int POSTS_STRIDE = 1,
    parameter int ASKS_OFFSET = 6,
    parameter int ASKS_WIDTH = 1,
    parameter int TICKET_OFFSET = 7,
    parameter int TICKET_WIDTH = 1
) (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic [                   IN_COUNT-1:0] in_valid_i,
    output logic [                   IN_COUNT-1:0] in_ready_o,
    input  logic [           IN_COUNT*IN_BITS-1:0] in_data_i,
    output logic [                HEADS_COUNT-1:0] queued_valid_o,
    input  logic [                HEADS_COUNT-1:0] queued_ready_i,
    output logic [        HEADS_COUNT*IN_BITS-1:0] queued_data_o,
    input  logic [                HEADS_COUNT-1:0] heads_valid_i,
    output logic [                HEADS_COUNT-1:0] heads_ready_o,
    input  logic [        HEADS_COUNT*IN_BITS-1:0] heads_data_i,
    input  logic [           HEADS_COUNT*3*64-1:0] price_i,
    output logic [              REQUESTS_RATE-1:0] requests_valid_o,
    input  logic [              REQUESTS_RATE-1:0] requests_ready_i,
    output logic [REQUESTS_RATE*REQUESTS_BITS-1:0] requests_data_o,
    input  logic [               ANSWERS_RATE-1:0] answers_valid_i,
    output logic [               ANSWERS_RATE-1:0] answers_ready_o,
    input  logic [  ANSWERS_RATE*ANSWERS_BITS-1:0] answers_data_i,
    input  logic [ANSWERS_RATE*(ANSWERED_PRICE_COUNT == 0 ? 1 : 3)*64-1:0] answered_price_i,
    output logic [                   OUT_RATE-1:0] out_valid_o,
    input  logic [                   OUT_RATE-1:0] out_ready_i,
    output logic [           OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [             HEADS_COUNT*32-1:0] busy_entered_o,
    output logic [             HEADS_COUNT*32-1:0] busy_left_o,
    output logic [             HEADS_COUNT*32-1:0] flying_entered_o,
    output logic [             HEADS_COUNT*32-1:0] flying_left_o,
    output logic                                   error_o,
    output logic                                   busy_o
);
  localparam int CounterBits = COUNTERS > 1 ? $clog2(COUNTERS) : 1;
  localparam int PostsEach = POSTS_COUNT > 0 ? POSTS_COUNT : 1;
  localparam int Posts = OUT_RATE * PostsEach;
  localparam int PriceBits = ANSWERED_PRICE_COUNT == 0 ? 64 : 3 * 64;

  logic [31:0] counters_q[COUNTERS];
  logic [COUNTERS-1:0] posted_q;
  logic [63:0] now_q;
  logic [IN_BITS-1:0] oldest[HEADS_COUNT];
  logic [HEADS_COUNT-1:0] free, full, asking, complete, counting, awaited, asks, bad_await, completes, answered;
  logic [HEADS_COUNT*32-1:0] answer_of;
  logic [IN_COUNT-1:0] bad_input;
  logic [Posts-1:0] posting, bad_post;
  logic [CounterBits-1:0] posted[Posts];
  logic [31:0] completions, requests;
  logic bad_answer, unused_inputs;

  function automatic int first_lane(input int of_input);
    first_lane = 0;
    for (int earlier = 0; earlier < of_input; earlier++) first_lane += LANES[earlier*64+:32];
  endfunction

  function automatic logic [31:0] value_of(input logic [CounterBits-1:0] counter);
    value_of = posted_q[counter] ? counters_q[counter] : '0;
  endfunction

  assign answers_ready_o = '1;
  assign busy_o = |counting;
  assign error_o = bad_input != 0 || bad_await != 0 || bad_post != 0 || bad_answer;
  assign unused_inputs = ^{price_i, answered_price_i, answers_data_i};

  for (genvar i = 0; i < IN_COUNT; i++) begin : g_input
    localparam int First = first_lane(i), Count = LANES[i*64+:32];
    logic [IN_BITS-1:0] token;
    logic [63:0] lane, gate;
    logic [31:0] count;
    logic passes;

    assign token = in_data_i[i*IN_BITS+:IN_BITS];
    assign lane = 64'(token[LANE_OFFSET+:LANE_WIDTH]);
    assign gate = 64'(token[GATE_OFFSET+:GATE_WIDTH]);
    assign count = 32'(token[GATE_COUNT_OFFSET+:GATE_COUNT_WIDTH]);
    assign bad_input[i] = in_valid_i[i] && (lane >= 64'(Count) || (count != 0 && gate >= 64'(COUNTERS)));
    assign passes = in_valid_i[i] && (count == 0 || value_of(CounterBits'(gate)) >= count);
    assign in_ready_o[i] = |queued_valid_o[First+:Count];
    for (genvar n = 0; n < Count; n++) begin : g_queue
      assign queued_valid_o[First+n] = passes && lane == n && queued_ready_i[First+n];
      assign queued_data_o[(First+n)*IN_BITS+:IN_BITS] = token;
    end
  end

  for (genvar n = 0; n < HEADS_COUNT; n++) begin : g_lane
    logic [IN_BITS-1:0] head;
    logic [63:0] counter;
    logic [31:0] count, answer;
    logic [127:0] price;
    logic ends;

    assign head = heads_data_i[n*IN_BITS+:IN_BITS];
    assign counter = 64'(head[AWAIT_OFFSET+:AWAIT_WIDTH]);
    assign count = 32'(head[AWAIT_COUNT_OFFSET+:AWAIT_COUNT_WIDTH]);
    assign asks[n] = ASKS_COUNT != 0 && head[ASKS_OFFSET+:ASKS_WIDTH] != 0;
    assign awaited[n] = heads_valid_i[n] && (count == 0 || value_of(CounterBits'(counter)) >= count);
    assign bad_await[n] =
        heads_valid_i[n] && free[n] && (!full[n] || completes[n]) && count != 0 && counter >= 64'(COUNTERS);
    assign answer = answer_of[n*32+:32];
    assign price = answered[n] ? 128'(answered_price_i[answer*PriceBits+:PriceBits]) : price_i[n*3*64+:128];
    assign busy_entered_o[n*32+:32] = 32'(heads_ready_o[n]);
    assign busy_left_o[n*32+:32] = 32'(ends);
    assign flying_entered_o[n*32+:32] = 32'(heads_ready_o[n]);
    assign flying_left_o[n*32+:32] = 32'(completes[n]);

    gfsim_sequencer_lane #(.BITS(IN_BITS), .IN_FLIGHT(IN_FLIGHT)) i_lane (
        .clk_i, .rst_ni, .now_i(now_q), .begins_i(heads_ready_o[n]),
        .serves_i(answered[n] || (heads_ready_o[n] && !asks[n])),
        .token_i(answered[n] ? IN_BITS'(answers_data_i[answer*ANSWERS_BITS+:ANSWERS_BITS]) : head),
        .cycles_i(price[63:0]), .latency_i(price[127:64]), .completes_i(completes[n]), .ends_o(ends),
        .free_o(free[n]), .full_o(full[n]), .asking_o(asking[n]), .complete_o(complete[n]),
        .oldest_o(oldest[n]), .counting_o(counting[n])
    );
  end

  always_comb begin : push_completed
    out_valid_o = '0;
    for (int n = 0; n < OUT_RATE; n++) out_data_o[n*IN_BITS+:IN_BITS] = '0;
    completions = '0;
    for (int n = 0; n < HEADS_COUNT; n++) begin
      completes[n] = complete[n] && completions < OUT_RATE && out_ready_i[completions];
      if (completes[n]) begin
        out_valid_o[completions] = 1'b1;
        out_data_o[completions*IN_BITS+:IN_BITS] = oldest[n];
        completions = completions + 1;
      end
    end
  end

  always_comb begin : begin_heads
    logic [REQUESTS_BITS-1:0] request;

    requests_valid_o = '0;
    for (int n = 0; n < REQUESTS_RATE; n++) requests_data_o[n*REQUESTS_BITS+:REQUESTS_BITS] = '0;
    request  = '0;
    requests = '0;
    for (int n = 0; n < HEADS_COUNT; n++) begin
      heads_ready_o[n] = awaited[n] && free[n] && (!full[n] || completes[n]) &&
          (!asks[n] || (requests < REQUESTS_RATE && requests_ready_i[requests]));
      if (heads_ready_o[n] && asks[n]) begin
        request = REQUESTS_BITS'(heads_data_i[n*IN_BITS+:IN_BITS]);
        request[TICKET_OFFSET+:TICKET_WIDTH] = TICKET_WIDTH'(n);
        requests_valid_o[requests] = 1'b1;
        requests_data_o[requests*REQUESTS_BITS+:REQUESTS_BITS] = REQUESTS_BITS'(request);
        requests = requests + 1;
      end
    end
  end

  always_comb begin : take_answers
    logic [63:0] lane;

    answered = '0;
    for (int n = 0; n < HEADS_COUNT; n++) answer_of[n*32+:32] = '0;
    bad_answer = 1'b0;
    for (int n = 0; n < ANSWERS_RATE; n++) begin
      lane = 64'(answers_data_i[n*ANSWERS_BITS+TICKET_OFFSET+:TICKET_WIDTH]);
      if (answers_valid_i[n]) begin
        if (lane >= 64'(HEADS_COUNT) || !asking[32'(lane)] || answered[32'(lane)]) bad_answer = 1'b1;
        else begin
          answered[32'(lane)] = 1'b1;
          answer_of[32'(lane)*32+:32] = n;
        end
      end
    end
  end

  // Posts to one counter all write the same sum.
  for (genvar n = 0; n < Posts; n++) begin : g_post
    localparam int Place = n % PostsEach, Offset = n / PostsEach * IN_BITS + POSTS_OFFSET;
    logic [PostsEach-1:0] named;
    logic [63:0] counter;

    always_comb
      for (int k = 0; k < PostsEach; k++) named[k] = k > Place || out_data_o[Offset+k*POSTS_STRIDE+:POSTS_WIDTH] != 0;
    assign counter = 64'(out_data_o[Offset+Place*POSTS_STRIDE+:POSTS_WIDTH]);
    assign posting[n] = POSTS_COUNT != 0 && out_valid_o[n/PostsEach] && &named;
    assign posted[n] = CounterBits'(counter);
    assign bad_post[n] = posting[n] && counter >= 64'(COUNTERS);
    always_ff @(posedge clk_i) if (posting[n]) counters_q[posted[n]] <= value_of(posted[n]) + posts_to(posted[n]);
  end

  function automatic logic [31:0] posts_to(input logic [CounterBits-1:0] counter);
    posts_to = '0;
    for (int n = 0; n < completions * PostsEach; n++) posts_to += 32'(posting[n] && posted[n] == counter);
  endfunction

  always_ff @(posedge clk_i) begin
    now_q <= rst_ni ? now_q + 1 : '0;
    if (!rst_ni) posted_q <= 0;
    else for (int n = 0; n < Posts; n++) if (posting[n]) posted_q[posted[n]] <= 1'b1;
  end
endmodule
