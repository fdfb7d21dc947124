// A reorder buffer: tokens get a ticket, complete in any order, and retire in order. With a key in
// place of tickets, it is a gfsim_reorder_keyed.
module gfsim_reorder #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int DONE_RATE = 1,
    parameter int DONE_BITS = 12,
    parameter int ALLOCATED_RATE = 1,
    parameter int ALLOCATED_BITS = 12,
    parameter int RETIRED_RATE = 1,
    parameter int RETIRED_BITS = 96,
    parameter int RELEASED_COUNT = 1,
    parameter int RELEASED_RATE = 1,
    parameter int RELEASED_BITS = 96,
    parameter int HOLD_RATE = 1,
    parameter int ENTRIES = 4,
    parameter int ALLOC_WIDTH = 1,
    parameter int WIDTH = 16384,
    parameter int RETIRE = 1,
    parameter int BY_OFFSET = 0,
    parameter int BY_WIDTH = 1,
    parameter int BY_COUNT = 0,
    parameter logic [63:0] START = 0,
    parameter int RELEASED_COUNT_OFFSET = 0,
    parameter int RELEASED_COUNT_WIDTH = 1,
    parameter int FAULT_COUNT = 0,
    parameter int FAULT_OFFSET = 0,
    parameter int FAULT_WIDTH = 1,
    parameter int TICKET_OFFSET = 8,
    parameter int TICKET_WIDTH = 4,
    parameter int FIRST_OFFSET = 0,
    parameter int COUNT_OFFSET = 4,
    parameter int COUNT_WIDTH = 3,
    parameter int FAULTS_OFFSET = 64
) (
    input  logic                                     clk_i,
    input  logic                                     rst_ni,
    input  logic [                      IN_RATE-1:0] in_valid_i,
    output logic [                      IN_RATE-1:0] in_ready_o,
    input  logic [              IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [                    DONE_RATE-1:0] done_valid_i,
    output logic [                    DONE_RATE-1:0] done_ready_o,
    input  logic [          DONE_RATE*DONE_BITS-1:0] done_data_i,
    output logic [               ALLOCATED_RATE-1:0] allocated_valid_o,
    input  logic [               ALLOCATED_RATE-1:0] allocated_ready_i,
    output logic [ALLOCATED_RATE*ALLOCATED_BITS-1:0] allocated_data_o,
    output logic [                 RETIRED_RATE-1:0] retired_valid_o,
    input  logic [                 RETIRED_RATE-1:0] retired_ready_i,
    output logic [    RETIRED_RATE*RETIRED_BITS-1:0] retired_data_o,
    output logic [                RELEASED_RATE-1:0] released_valid_o,
    input  logic [                RELEASED_RATE-1:0] released_ready_i,
    output logic [  RELEASED_RATE*RELEASED_BITS-1:0] released_data_o,
    output logic [                    HOLD_RATE-1:0] hold_valid_o,
    input  logic [                    HOLD_RATE-1:0] hold_ready_i,
    output logic [                    HOLD_RATE-1:0] hold_data_o,
    output logic [                             31:0] entries_entered_o,
    output logic [                             31:0] entries_left_o,
    output logic                                     error_o
);
  localparam int Runs = 1;

  logic [31:0] retired_room, most_retired, retiring;
  logic [RELEASED_BITS-1:0] released;
  logic unused_inputs;

  // What may retire in this cycle. A run takes one place on `retired`, however long it is.
  gfsim_count #(RETIRED_RATE) u_room (.lanes_i(retired_ready_i), .count_o(retired_room));
  always_comb begin
    most_retired = RETIRE != Runs && retired_room < WIDTH ? retired_room : WIDTH;
    if (retired_room == 0 || RELEASED_COUNT != 0 && !released_ready_i[0]) most_retired = '0;
  end

  always_comb begin
    released = 0;
    released[RELEASED_COUNT_OFFSET+:RELEASED_COUNT_WIDTH] = RELEASED_COUNT_WIDTH'(retiring);
    if (RETIRE == Runs) released = RELEASED_BITS'(retired_data_o);
  end

  assign done_ready_o = '1;
  assign retired_valid_o = RETIRE == Runs ? RETIRED_RATE'(retiring != 0) : ~({RETIRED_RATE{1'b1}} << retiring);
  assign released_valid_o = RELEASED_RATE'(retiring != 0);
  assign released_data_o = (RELEASED_RATE * RELEASED_BITS)'(released);
  assign entries_left_o = retiring;
  // Each form leaves some ports and parameters alone.
  assign unused_inputs = ^{done_valid_i, done_data_i, allocated_ready_i, released_ready_i, hold_ready_i, START,
      32'(ALLOC_WIDTH + FAULT_COUNT + FAULT_OFFSET + FAULT_WIDTH + TICKET_OFFSET + TICKET_WIDTH + FIRST_OFFSET +
          COUNT_OFFSET + COUNT_WIDTH + FAULTS_OFFSET + BY_OFFSET + BY_WIDTH)};

  if (BY_COUNT != 0) begin : g_keyed
    assign allocated_valid_o = 0;
    assign allocated_data_o = 0;
    assign {hold_valid_o, hold_data_o, error_o} = '0;
    gfsim_reorder_keyed #(
        .BITS(IN_BITS), .IN_RATE(IN_RATE), .OUT_RATE(RETIRED_RATE), .ENTRIES(ENTRIES),
        .KEY_OFFSET(BY_OFFSET), .KEY_BITS(BY_WIDTH), .START(START)
    ) u_keyed (
        .clk_i, .rst_ni, .in_valid_i, .in_ready_o, .in_data_i, .entered_o(entries_entered_o),
        .most_i(most_retired), .retiring_o(retiring), .retired_o(retired_data_o)
    );
  end else begin : g_tickets
    localparam int Bits = ALLOCATED_BITS;
    localparam int Allocations = ALLOC_WIDTH < IN_RATE ? ALLOC_WIDTH : IN_RATE;
    localparam int Lanes = Allocations > ALLOCATED_RATE ? Allocations : ALLOCATED_RATE;
    localparam int Slots = 1 << (TICKET_WIDTH - 2);

    // Tickets: the oldest in the buffer, the first not yet sent, and the next to be given out.
    logic [TICKET_WIDTH-1:0] oldest_q, unsent_q, next_q, completed;
    logic [Slots-1:0] finished_q, finished_d, faulted_q, faulted_d;
    logic [31:0] level, sent;
    logic in_run, told_full_q, full;

    function automatic logic [31:0] slot(input logic [TICKET_WIDTH-1:0] ticket, input logic [31:0] ahead);
      slot = (32'(ticket) + ahead) & (Slots - 1);
    endfunction

    function automatic logic [31:0] distance(input logic [TICKET_WIDTH-1:0] from,
                                             input logic [TICKET_WIDTH-1:0] to);
      distance = 32'({to - from});
    endfunction

    // Completion, and then retirement.
    always_comb begin
      finished_d = finished_q;
      faulted_d = faulted_q;
      error_o = 1'b0;
      for (int lane = 0; lane < DONE_RATE; lane++) begin
        completed = done_data_i[lane*Bits+TICKET_OFFSET+:TICKET_WIDTH];
        if (done_valid_i[lane]) begin
          if (distance(oldest_q, completed) >= distance(oldest_q, unsent_q) || finished_d[slot(completed, 0)])
            error_o = 1'b1;
          finished_d[slot(completed, 0)] = 1'b1;
          faulted_d[slot(completed, 0)] = FAULT_COUNT != 0 && |done_data_i[lane*Bits+FAULT_OFFSET+:FAULT_WIDTH];
        end
      end

      retiring = '0;
      in_run = finished_d[slot(oldest_q, 0)] && most_retired != 0;
      if (in_run)
        for (int n = 0; n < ENTRIES; n++) begin
          in_run = in_run && n < most_retired && finished_d[slot(oldest_q, n)];
          if (in_run) begin
            finished_d[slot(oldest_q, n)] = 1'b0;
            retiring = n + 1;
          end
        end
    end

    if (RETIRE == Runs) begin : g_runs
      logic [RETIRED_BITS-1:0] run;

      always_comb begin
        run = '0;
        if (retiring != 0)
          for (int n = 0; n < ENTRIES; n++) if (n < retiring) run[FAULTS_OFFSET+n] = faulted_d[slot(oldest_q, n)];
        run[FIRST_OFFSET+:TICKET_WIDTH] = oldest_q;
        run[COUNT_OFFSET+:COUNT_WIDTH] = COUNT_WIDTH'(retiring);
      end
      assign retired_data_o = (RETIRED_RATE * RETIRED_BITS)'(run);
    end else begin : g_tokens
      logic [Bits-1:0] token_q[Slots];

      always_comb
        for (int n = 0; n < RETIRED_RATE; n++) begin
          retired_data_o[n*Bits+:Bits] = token_q[slot(oldest_q, n)];
          for (int lane = 0; lane < DONE_RATE; lane++)
            if (done_valid_i[lane] && distance(oldest_q, done_data_i[lane*Bits+TICKET_OFFSET+:TICKET_WIDTH]) == n)
              retired_data_o[n*Bits+:Bits] = done_data_i[lane*Bits+:Bits];
        end
      for (genvar lane = 0; lane < DONE_RATE; lane++) begin : g_keep
        always_ff @(posedge clk_i)
          if (done_valid_i[lane])
            token_q[slot(done_data_i[lane*Bits+TICKET_OFFSET+:TICKET_WIDTH], 0)] <= done_data_i[lane*Bits+:Bits];
      end
    end

    // Allocation. Tokens wait in a FIFO until they can be sent.
    logic [Lanes-1:0] allocating, waiting, unused_room;
    logic [Lanes*Bits-1:0] ticketed, waiting_tokens;
    logic unused_busy;

    assign level = distance(oldest_q, next_q) - retiring;
    assign in_ready_o = ~({IN_RATE{1'b1}} << (ENTRIES - level < Allocations ? ENTRIES - level : Allocations));
    assign allocating = Lanes'({in_valid_i & in_ready_o});
    always_comb
      for (int lane = 0; lane < Lanes; lane++) begin
        ticketed[lane*Bits+:Bits] = Bits'(in_data_i[(lane%IN_RATE)*IN_BITS+:IN_BITS]);
        ticketed[lane*Bits+TICKET_OFFSET+:TICKET_WIDTH] = next_q + TICKET_WIDTH'(lane);
      end

    gfsim_sim_queue #(
        .BITS(Bits),
        .DEPTH(ENTRIES),
        .LATENCY(0),
        .RATE(Lanes)
    ) u_unsent (
        .clk_i,
        .rst_ni,
        .push_valid_i(allocating),
        .push_ready_o(unused_room),
        .push_data_i(ticketed),
        .pop_valid_o(waiting),
        .pop_ready_i(Lanes'(allocated_ready_i)),
        .pop_data_o(waiting_tokens),
        .busy_o(unused_busy)
    );
    assign allocated_valid_o = waiting[ALLOCATED_RATE-1:0];
    assign allocated_data_o = waiting_tokens[ALLOCATED_RATE*Bits-1:0];

    gfsim_count #(Lanes) u_allocations (.lanes_i(allocating), .count_o(entries_entered_o));
    gfsim_count #(ALLOCATED_RATE) u_sent (.lanes_i(allocated_valid_o & allocated_ready_i), .count_o(sent));
    assign full = level + entries_entered_o == ENTRIES;
    assign hold_valid_o = HOLD_RATE'(full != told_full_q);
    assign hold_data_o = HOLD_RATE'(full);

    always_ff @(posedge clk_i)
      if (!rst_ni) begin
        {oldest_q, unsent_q, next_q, told_full_q} <= '0;
        finished_q <= 0;
      end else begin
        oldest_q <= oldest_q + TICKET_WIDTH'(retiring);
        unsent_q <= unsent_q + TICKET_WIDTH'(sent);
        next_q <= next_q + TICKET_WIDTH'(entries_entered_o);
        finished_q <= finished_d;
        faulted_q <= faulted_d;
        if (hold_ready_i[0]) told_full_q <= full;
      end

    logic unused_lanes;
    assign unused_lanes = ^{waiting, waiting_tokens, sent};
  end
endmodule
