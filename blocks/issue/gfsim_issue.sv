// For each lane a staging FIFO and a window, and for all of them one scoreboard of what has been broadcast.
module gfsim_issue #(
    parameter int IN_COUNT = 2,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 16,
    parameter int WAKEUP_COUNT = 1,
    parameter int WAKEUP_LANES = 1,
    parameter int WAKEUP_BITS = 16,
    parameter int OUT_RATE = 1,
    parameter int ENTRIES = 2,
    parameter int STAGING = 1,
    parameter int REUSE = 1,
    parameter int POLICY = 0,
    parameter int WIDTH = 1048576,
    parameter int NEEDS_OFFSET = 0,
    parameter int NEEDS_WIDTH = 4,
    parameter int NEEDS_COUNT = 1,
    parameter int NEEDS_STRIDE = 4,
    parameter int PROVIDES_OFFSET = 4,
    parameter int PROVIDES_COUNT = 1,
    parameter int AFTER_OFFSET = 12,
    parameter int AFTER_COUNT = 4,
    parameter int TICKET_OFFSET = 8,
    parameter int TICKET_WIDTH = 4
) (
    input  logic                                 clk_i,
    input  logic                                 rst_ni,
    input  logic [         IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [         IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [ IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [             WAKEUP_LANES-1:0] wakeup_valid_i,
    output logic [             WAKEUP_LANES-1:0] wakeup_ready_o,
    input  logic [ WAKEUP_LANES*WAKEUP_BITS-1:0] wakeup_data_i,
    output logic [        IN_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        IN_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [IN_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [              IN_COUNT*32-1:0] window_entered_o,
    output logic [              IN_COUNT*32-1:0] window_left_o,
    output logic                                 busy_o
);
  localparam int ByGeneration = 1, ClearedOnAdmission = 2;
  localparam int Admissions = IN_RATE < OUT_RATE ? IN_RATE : OUT_RATE;
  // An absent list still takes one place in a vector.
  localparam int Needs = NEEDS_COUNT > 0 ? NEEDS_COUNT : 1;
  localparam int Provides = PROVIDES_COUNT > 0 ? PROVIDES_COUNT : 1;
  localparam int After = AFTER_COUNT > 0 ? AFTER_COUNT : 1;
  localparam int Waits = After + Needs;
  localparam int TagBits = NEEDS_WIDTH;  // `provides` has the same width, and so the same stride
  localparam int Tags = 1 << (REUSE == ByGeneration ? TagBits - 1 : TagBits);
  localparam int Tickets = 1 << (TICKET_WIDTH - 1);

  // The broadcast.
  logic [WAKEUP_LANES*Provides-1:0] tag_valid;
  logic [WAKEUP_LANES*Provides*TagBits-1:0] tags;
  logic [WAKEUP_LANES*TICKET_WIDTH-1:0] tickets;
  logic broadcasting;

  assign wakeup_ready_o = '1;
  if (WAKEUP_COUNT > 0) begin : g_broadcast
    always_comb
      for (int lane = 0; lane < WAKEUP_LANES; lane++) begin
        tickets[lane*TICKET_WIDTH+:TICKET_WIDTH] =
            wakeup_data_i[lane*WAKEUP_BITS+TICKET_OFFSET+:TICKET_WIDTH];
        broadcasting = wakeup_valid_i[lane] && PROVIDES_COUNT != 0;
        for (int n = 0; n < Provides; n++) begin
          tags[(lane*Provides+n)*TagBits+:TagBits] =
              wakeup_data_i[lane*WAKEUP_BITS+PROVIDES_OFFSET+n*NEEDS_STRIDE+:TagBits];
          broadcasting = broadcasting && tags[(lane*Provides+n)*TagBits+:TagBits] != 0;
          tag_valid[lane*Provides+n] = broadcasting;
        end
      end
  end else begin : g_silence
    logic unused_wakeup;
    assign unused_wakeup = ^{wakeup_data_i, broadcasting};
    assign {tag_valid, tags, tickets, broadcasting} = '0;
  end

  // The scoreboard has a bit for each tag and each ticket, set if its last broadcast was of generation 0.
  // So something is pending while that bit equals its generation.
  logic [Tags-1:0] tag_board_q, tag_board_d;
  logic [Tickets-1:0] ticket_board_q, ticket_board_d;
  logic [31:0] id;
  logic clearing;

  always_comb begin
    tag_board_d = tag_board_q;
    ticket_board_d = ticket_board_q;
    for (int n = 0; n < WAKEUP_LANES * Provides; n++) begin
      id = 32'(tags[n*TagBits+:TagBits]);
      if (tag_valid[n]) tag_board_d[id&(Tags-1)] = id < Tags;
    end
    for (int n = 0; n < WAKEUP_LANES; n++) begin
      id = 32'(tickets[n*TICKET_WIDTH+:TICKET_WIDTH]);
      if (wakeup_valid_i[n]) ticket_board_d[id&(Tickets-1)] = id < Tickets;
    end
    for (int lane = 0; lane < IN_COUNT * IN_RATE; lane++) begin
      clearing = REUSE == ClearedOnAdmission && in_valid_i[lane] && in_ready_o[lane];
      if (clearing)
        for (int n = 0; n < PROVIDES_COUNT; n++) begin
          id = 32'(in_data_i[lane*IN_BITS+PROVIDES_OFFSET+n*NEEDS_STRIDE+:TagBits]);
          clearing = clearing && id != 0;
          if (clearing) tag_board_d[id&(Tags-1)] = 1'b0;
        end
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      tag_board_q <= 0;
      ticket_board_q <= 0;
    end else if (|wakeup_valid_i || |(in_valid_i & in_ready_o)) begin
      tag_board_q <= tag_board_d;
      ticket_board_q <= ticket_board_d;
    end

  // The windows share the width. The one after the last that issued goes first.
  logic [IN_COUNT*32-1:0] offered, granted;

  if (WIDTH < IN_COUNT * OUT_RATE) begin : g_shared_width
    logic [31:0] first_q, first_d, left, next;

    always_comb begin
      first_d = first_q;
      left = WIDTH;
      granted = 0;
      for (int step = 0; step < IN_COUNT; step++) begin
        next = (first_q + step) % IN_COUNT;
        granted[next*32+:32] = offered[next*32+:32] < left ? offered[next*32+:32] : left;
        left = left - granted[next*32+:32];
        if (granted[next*32+:32] != 0) first_d = (next + 1) % IN_COUNT;
      end
    end
    always_ff @(posedge clk_i) first_q <= rst_ni ? first_d : '0;
  end else begin : g_full_width
    assign granted = offered;
  end

  logic [IN_COUNT-1:0] entering;
  assign busy_o = |entering;

  for (genvar port = 0; port < IN_COUNT; port++) begin : g_lane
    logic [OUT_RATE-1:0] room, staged_valid, staged_ready;
    logic [OUT_RATE*IN_BITS-1:0] staged;
    logic [OUT_RATE*Waits-1:0] pending;
    logic [31:0] needed;
    logic listed, unused_busy, unused_room;

    assign unused_room = ^room;
    assign in_ready_o[port*IN_RATE+:IN_RATE] = IN_RATE'(room);
    gfsim_sim_queue #(
        .BITS(IN_BITS),
        .DEPTH(STAGING),
        .LATENCY(0),
        .RATE(OUT_RATE)
    ) u_staging (
        .clk_i,
        .rst_ni,
        .push_valid_i(OUT_RATE'(in_valid_i[port*IN_RATE+:Admissions])),
        .push_ready_o(room),
        .push_data_i((OUT_RATE * IN_BITS)'(in_data_i[port*IN_RATE*IN_BITS+:Admissions*IN_BITS])),
        .pop_valid_o(staged_valid),
        .pop_ready_i(staged_ready),
        .pop_data_o(staged),
        .busy_o(unused_busy)
    );

    always_comb begin
      pending = 0;
      needed = '0;
      for (int lane = 0; lane < OUT_RATE; lane++) begin
        listed = staged_valid[lane] && staged_ready[lane];
        if (listed) begin
          for (int n = 0; n < NEEDS_COUNT; n++) begin
            needed = 32'(staged[lane*IN_BITS+NEEDS_OFFSET+n*NEEDS_STRIDE+:TagBits]);
            listed = listed && needed != 0;
            pending[lane*Waits+n] = listed && tag_board_d[needed&(Tags-1)] == (needed >= Tags);
          end
          for (int n = 0; n < AFTER_COUNT; n++) begin
            needed = 32'(staged[lane*IN_BITS+TICKET_OFFSET+:TICKET_WIDTH]) - n - 1;
            pending[lane*Waits+Needs+n] = staged[lane*IN_BITS+AFTER_OFFSET+n] &&
                ticket_board_d[needed&(Tickets-1)] == needed[TICKET_WIDTH-1];
          end
        end
      end
    end

    gfsim_issue_window #(
        .BITS(IN_BITS),
        .RATE(OUT_RATE),
        .ENTRIES(ENTRIES),
        .IN_ORDER(POLICY),
        .NEEDS(Needs),
        .NEEDS_OFFSET(NEEDS_OFFSET),
        .NEEDS_STRIDE(NEEDS_STRIDE),
        .TAG_BITS(TagBits),
        .TAG_MASK(Tags - 1),
        .AFTER(After),
        .TICKET_OFFSET(TICKET_OFFSET),
        .TICKET_BITS(TICKET_WIDTH),
        .TAG_WAKEUPS(WAKEUP_LANES * Provides),
        .TICKET_WAKEUPS(WAKEUP_LANES)
    ) u_window (
        .clk_i,
        .rst_ni,
        .tag_valid_i(tag_valid),
        .tag_i(tags),
        .ticket_valid_i(wakeup_valid_i),
        .ticket_i(tickets),
        .enter_valid_i(staged_valid),
        .enter_ready_o(staged_ready),
        .enter_data_i(staged),
        .enter_pending_i(pending),
        .offered_o(offered[port*32+:32]),
        .granted_i(granted[port*32+:32]),
        .issue_valid_o(out_valid_o[port*OUT_RATE+:OUT_RATE]),
        .issue_ready_i(out_ready_i[port*OUT_RATE+:OUT_RATE]),
        .issue_data_o(out_data_o[port*OUT_RATE*IN_BITS+:OUT_RATE*IN_BITS]),
        .entered_o(window_entered_o[port*32+:32]),
        .left_o(window_left_o[port*32+:32])
    );

    assign entering[port] = staged_valid[0] && staged_ready[0];
  end
endmodule
