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

  // The window has a vector for each part of its entries. `left` is the cycles of the price, this one included.
  logic [ENTRIES*2-1:0] state_q, state_d;
  logic [ENTRIES*64-1:0] left_q, left_d;
  logic [ENTRIES*IN_BITS-1:0] tokens_q, tokens_d;
  logic [KeyBits-1:0] awaited;
  logic seen_q[1<<SeenBits];  // whether a token with these low bits of a key has come
  logic [RESOURCES-1:0] occupied;
  logic [63:0] resource;
  logic [31:0] count_q, count_d;
  logic pending;

  // As in an SRAM, reset does not reach the cells.
  initial for (int key = 0; key < 1 << SeenBits; key++) seen_q[key] = 1'b0;

  assign busy_o = |occupied;
  always_comb begin
    state_d = state_q;
    left_d = left_q;
    tokens_d = tokens_q;
    in_ready_o = '0;
    out_valid_o = '0;
    out_data_o = 0;
    busy_entered_o = 0;
    busy_left_o = 0;
    occupied = 0;
    resource = '0;
    awaited = '0;
    {window_entered_o, window_left_o} = '0;
    {count_d, pending, error_o} = '0;

    for (int e = 0; e < ENTRIES; e++)
      if (e < count_q && state_q[e*2+:2] == Running) begin
        resource = RESOURCE_COUNT == 0 ? 0 : 64'(tokens_q[e*IN_BITS+RESOURCE_OFFSET+:RESOURCE_WIDTH]);
        left_d[e*64+:64] = left_q[e*64+:64] - 1;
        if (left_q[e*64+:64] > 1) occupied[32'(resource)] = 1'b1;
        else begin
          state_d[e*2+:2] = Done;
          busy_left_o[32'(resource)*32] = 1'b1;
          for (int other = 0; other < ENTRIES; other++)
            if (state_q[other*2+:2] == Waiting && KeyBits'(tokens_q[e*IN_BITS+BY_OFFSET+:BY_WIDTH]) ==
                KeyBits'(tokens_q[other*IN_BITS+WAITS_FOR_OFFSET+:WAITS_FOR_WIDTH]))
              state_d[other*2+:2] = Ready;
        end
      end

    // Done tokens leave, and the rest close up.
    for (int e = 0; e < ENTRIES; e++)
      if (e < count_q) begin
        if (state_d[e*2+:2] == Done && window_left_o < OUT_RATE && out_ready_i[window_left_o]) begin
          out_valid_o[window_left_o] = 1'b1;
          out_data_o[window_left_o*IN_BITS+:IN_BITS] = tokens_q[e*IN_BITS+:IN_BITS];
          window_left_o = window_left_o + 1;
        end else begin
          state_d[count_d*2+:2] = state_d[e*2+:2];
          left_d[count_d*64+:64] = left_d[e*64+:64];
          tokens_d[count_d*IN_BITS+:IN_BITS] = tokens_q[e*IN_BITS+:IN_BITS];
          count_d = count_d + 1;
        end
      end

    for (int lane = 0; lane < IN_RATE; lane++)
      if (in_valid_i[lane] && count_d < ENTRIES) begin
        resource = RESOURCE_COUNT == 0 ? 0 : 64'(in_data_i[lane*IN_BITS+RESOURCE_OFFSET+:RESOURCE_WIDTH]);
        error_o = error_o || resource >= 64'(RESOURCES);

        awaited = KeyBits'(in_data_i[lane*IN_BITS+WAITS_FOR_OFFSET+:WAITS_FOR_WIDTH]);
        pending = !seen_q[awaited[SeenBits-1:0]];
        for (int earlier = 0; earlier < IN_RATE; earlier++)
          if (earlier < lane && SeenBits'(in_data_i[earlier*IN_BITS+BY_OFFSET+:BY_WIDTH]) == SeenBits'(awaited))
            pending = 1'b0;
        for (int e = 0; e < ENTRIES; e++)
          if (e < count_d && state_d[e*2+:2] != Done && KeyBits'(tokens_d[e*IN_BITS+BY_OFFSET+:BY_WIDTH]) == awaited)
            pending = 1'b1;
        if (WAITS_FOR_COUNT == 0 || WAITS_FOR_WIDTH'(awaited) == WAITS_FOR_WIDTH'(NO_DEPENDENCY)) pending = 1'b0;

        state_d[count_d*2+:2] = pending ? Waiting : Ready;
        left_d[count_d*64+:64] = price_i[lane*64+:64];
        tokens_d[count_d*IN_BITS+:IN_BITS] = in_data_i[lane*IN_BITS+:IN_BITS];
        count_d = count_d + 1;
        in_ready_o[lane] = 1'b1;
        window_entered_o = lane + 1;
      end

    for (int e = 0; e < ENTRIES; e++) begin
      resource = RESOURCE_COUNT == 0 ? 0 : 64'(tokens_d[e*IN_BITS+RESOURCE_OFFSET+:RESOURCE_WIDTH]);
      if (e < count_d && state_d[e*2+:2] == Ready && !occupied[32'(resource)]) begin
        state_d[e*2+:2] = Running;
        occupied[32'(resource)] = 1'b1;
        busy_entered_o[32'(resource)*32] = 1'b1;
      end
    end
  end

  for (genvar lane = 0; lane < IN_RATE; lane++) begin : g_seen
    always_ff @(posedge clk_i)
      if (rst_ni && in_ready_o[lane]) seen_q[SeenBits'(in_data_i[lane*IN_BITS+BY_OFFSET+:BY_WIDTH])] <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    left_q <= left_d;
    tokens_q <= tokens_d;
    count_q <= rst_ni ? count_d : '0;
  end
endmodule
