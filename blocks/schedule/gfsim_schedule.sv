// One window, oldest first, in which a token waits for another and then holds a resource for its price.
module gfsim_schedule #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 12,
    parameter int OUT_RATE = 1,
    parameter int ENTRIES = 4,
    parameter int RESOURCES = 2,
    parameter int BY_OFFSET = 0,
    parameter int BY_WIDTH = 4,
    parameter int WAITS_FOR_OFFSET = 4,
    parameter int WAITS_FOR_WIDTH = 4,
    parameter int WAITS_FOR_COUNT = 1,
    parameter logic [63:0] NO_DEPENDENCY = 15,
    parameter int RESOURCE_OFFSET = 8,
    parameter int RESOURCE_WIDTH = 1,
    parameter int RESOURCE_COUNT = 1
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [         IN_RATE-1:0] in_valid_i,
    output logic [         IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [      IN_RATE*64-1:0] price_i,
    output logic [        OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                31:0] window_entered_o,
    output logic [                31:0] window_left_o,
    output logic [    RESOURCES*32-1:0] busy_entered_o,
    output logic [    RESOURCES*32-1:0] busy_left_o,
    output logic                        error_o,
    output logic                        busy_o
);
  localparam logic [1:0] Waiting = 0, Ready = 1, Running = 2, Done = 3;
  localparam int KeyBits = BY_WIDTH > WAITS_FOR_WIDTH ? BY_WIDTH : WAITS_FOR_WIDTH;
  localparam int SeenBits = KeyBits < 16 ? KeyBits : 16;

  typedef struct packed {
    logic [1:0] state;
    logic [63:0] left;  // cycles of the price, this one included
    logic [31:0] resource;
    logic [KeyBits-1:0] key, awaited;
    logic [IN_BITS-1:0] token;
  } entry_t;

  entry_t [ENTRIES-1:0] window_q, window_d;
  entry_t entry;
  logic seen_q[1<<SeenBits];  // whether a token with these low bits of a key has come
  logic [RESOURCES-1:0] occupied;
  logic [63:0] resource;
  logic [31:0] count_q, count_d;
  logic pending;

  // As in an SRAM, reset does not reach the cells.
  initial for (int key = 0; key < 1 << SeenBits; key++) seen_q[key] = 1'b0;

  assign busy_o = |occupied;
  always_comb begin
    window_d = window_q;
    in_ready_o = '0;
    out_valid_o = '0;
    out_data_o = 0;
    busy_entered_o = 0;
    busy_left_o = 0;
    entry = 0;
    occupied = 0;
    resource = '0;
    {window_entered_o, window_left_o} = '0;
    {count_d, pending, error_o} = '0;

    for (int e = 0; e < ENTRIES; e++)
      if (e < count_q && window_q[e].state == Running) begin
        window_d[e].left = window_q[e].left - 1;
        if (window_q[e].left > 1) occupied[window_q[e].resource] = 1'b1;
        else begin
          window_d[e].state = Done;
          busy_left_o[window_q[e].resource*32] = 1'b1;
          for (int other = 0; other < ENTRIES; other++)
            if (window_q[other].state == Waiting && window_q[other].awaited == window_q[e].key)
              window_d[other].state = Ready;
        end
      end

    // Done tokens leave, and the rest close up.
    for (int e = 0; e < ENTRIES; e++)
      if (e < count_q) begin
        entry = window_d[e];
        if (entry.state == Done && window_left_o < OUT_RATE && out_ready_i[window_left_o]) begin
          out_valid_o[window_left_o] = 1'b1;
          out_data_o[window_left_o*IN_BITS+:IN_BITS] = entry.token;
          window_left_o = window_left_o + 1;
        end else begin
          window_d[count_d] = entry;
          count_d = count_d + 1;
        end
      end

    for (int lane = 0; lane < IN_RATE; lane++)
      if (in_valid_i[lane] && count_d < ENTRIES) begin
        entry.token = in_data_i[lane*IN_BITS+:IN_BITS];
        entry.left = price_i[lane*64+:64];
        entry.key = KeyBits'(entry.token[BY_OFFSET+:BY_WIDTH]);
        entry.awaited = KeyBits'(entry.token[WAITS_FOR_OFFSET+:WAITS_FOR_WIDTH]);
        resource = RESOURCE_COUNT == 0 ? 0 : 64'(entry.token[RESOURCE_OFFSET+:RESOURCE_WIDTH]);
        entry.resource = 32'(resource);
        error_o = error_o || resource >= 64'(RESOURCES);

        pending = !seen_q[entry.awaited[SeenBits-1:0]];
        for (int earlier = 0; earlier < IN_RATE; earlier++)
          if (earlier < lane &&
              SeenBits'(in_data_i[earlier*IN_BITS+BY_OFFSET+:BY_WIDTH]) == SeenBits'(entry.awaited))
            pending = 1'b0;
        for (int e = 0; e < ENTRIES; e++)
          if (e < count_d && window_d[e].state != Done && window_d[e].key == entry.awaited) pending = 1'b1;
        if (WAITS_FOR_COUNT == 0 || WAITS_FOR_WIDTH'(entry.awaited) == WAITS_FOR_WIDTH'(NO_DEPENDENCY))
          pending = 1'b0;
        entry.state = pending ? Waiting : Ready;

        window_d[count_d] = entry;
        count_d = count_d + 1;
        in_ready_o[lane] = 1'b1;
        window_entered_o = lane + 1;
      end

    for (int e = 0; e < ENTRIES; e++)
      if (e < count_d && window_d[e].state == Ready && !occupied[window_d[e].resource]) begin
        window_d[e].state = Running;
        occupied[window_d[e].resource] = 1'b1;
        busy_entered_o[window_d[e].resource*32] = 1'b1;
      end
  end

  for (genvar lane = 0; lane < IN_RATE; lane++) begin : g_seen
    always_ff @(posedge clk_i)
      if (rst_ni && in_ready_o[lane]) seen_q[SeenBits'(in_data_i[lane*IN_BITS+BY_OFFSET+:BY_WIDTH])] <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    window_q <= window_d;
    count_q <= rst_ni ? count_d : '0;
  end
endmodule
