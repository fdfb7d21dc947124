// One lane's window. A token waits here until nothing that it needs is pending; the oldest goes first.
module gfsim_issue_window #(
    parameter int BITS = 16,
    parameter int RATE = 1,
    parameter int ENTRIES = 2,
    parameter int IN_ORDER = 0,  // no token issues before an older one
    parameter int NEEDS = 1,  // how many tags a token can wait for
    parameter int NEEDS_OFFSET = 0,
    parameter int NEEDS_STRIDE = 4,
    parameter int TAG_BITS = 4,
    parameter int TAG_MASK = 7,  // leaves out the generation
    parameter int AFTER = 1,  // how many earlier tickets it can wait for
    parameter int TICKET_OFFSET = 8,
    parameter int TICKET_BITS = 4,
    parameter int TAG_WAKEUPS = 1,
    parameter int TICKET_WAKEUPS = 1
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    input  logic [               TAG_WAKEUPS-1:0] tag_valid_i,
    input  logic [      TAG_WAKEUPS*TAG_BITS-1:0] tag_i,
    input  logic [            TICKET_WAKEUPS-1:0] ticket_valid_i,  // one for each completed token
    input  logic [TICKET_WAKEUPS*TICKET_BITS-1:0] ticket_i,
    input  logic [                      RATE-1:0] enter_valid_i,
    output logic [                      RATE-1:0] enter_ready_o,
    input  logic [                 RATE*BITS-1:0] enter_data_i,
    // A bit for each ticket, above one for each tag.
    input  logic [        RATE*(AFTER+NEEDS)-1:0] enter_pending_i,
    output logic [                          31:0] offered_o,
    input  logic [                          31:0] granted_i,
    output logic [                      RATE-1:0] issue_valid_o,
    input  logic [                      RATE-1:0] issue_ready_i,
    output logic [                 RATE*BITS-1:0] issue_data_o,
    output logic [                          31:0] entered_o,
    output logic [                          31:0] left_o
);
  localparam int Waits = AFTER + NEEDS;
  localparam int ListBits = (NEEDS - 1) * NEEDS_STRIDE + TAG_BITS;
  localparam int SlotBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1;
  localparam int CountBits = $clog2(ENTRIES + 1);
  localparam int TicketMask = (1 << (TICKET_BITS - 1)) - 1;

  // Tokens stay in their slots. `order` lists the slots: those in use from oldest to youngest, then the free.
  logic [BITS-1:0] token_q[ENTRIES];
  logic [ENTRIES*Waits-1:0] pending_q, pending_d;
  logic [ENTRIES*SlotBits-1:0] order_q, order_d;
  logic [CountBits-1:0] count_q;
  logic [31:0] count, entering, issuing, back;
  logic [SlotBits-1:0] slot;

  assign count = 32'(count_q);
  assign enter_ready_o = ~({RATE{1'b1}} << (ENTRIES - count));
  gfsim_count #(RATE) u_entering (.lanes_i(enter_valid_i & enter_ready_o), .count_o(entering));
  assign entered_o = entering;
  assign offered_o = issuing;
  assign issue_valid_o = ~({RATE{1'b1}} << granted_i);
  assign left_o = granted_i;

  // Wakeup: every entry compares what it waits for with the broadcast.
  logic [BITS-1:0] waiter;
  logic [NEEDS-1:0] met_needs;
  logic [AFTER-1:0] met_after;
  logic unused_payload;

  function automatic logic [NEEDS-1:0] met_by(input logic [TAG_BITS-1:0] tag,
                                              input logic [ListBits-1:0] needs);
    for (int n = 0; n < NEEDS; n++)
      met_by[n] = ((needs[n*NEEDS_STRIDE+:TAG_BITS] ^ tag) & TAG_BITS'(TAG_MASK)) == 0;
  endfunction

  assign unused_payload = ^waiter;
  always_comb begin
    pending_d = pending_q;
    waiter = 0;
    met_needs = 0;
    met_after = 0;
    back = '0;
    if (|ticket_valid_i)
      for (int e = 0; e < ENTRIES; e++) begin
        waiter = token_q[e];
        met_needs = 0;
        met_after = 0;
        for (int w = 0; w < TAG_WAKEUPS; w++)
          if (tag_valid_i[w])
            met_needs |= met_by(tag_i[w*TAG_BITS+:TAG_BITS], waiter[NEEDS_OFFSET+:ListBits]);
        for (int w = 0; w < TICKET_WAKEUPS; w++) begin
          back = 32'(waiter[TICKET_OFFSET+:TICKET_BITS]) - 32'(ticket_i[w*TICKET_BITS+:TICKET_BITS]) - 1;
          met_after |= AFTER'(ticket_valid_i[w]) << (back & TicketMask);
        end
        pending_d[e*Waits+:Waits] &= ~{met_after, met_needs};
      end
    for (int lane = 0; lane < RATE; lane++)
      if (lane < entering)
        for (int e = 0; e < ENTRIES; e++)
          if (order_q[(count+lane)*SlotBits+:SlotBits] == SlotBits'(e))
            pending_d[e*Waits+:Waits] = enter_pending_i[lane*Waits+:Waits];
  end

  // Selection. `picked` holds places in `order`.
  logic [RATE*SlotBits-1:0] picked;
  always_comb begin
    picked = '0;
    issuing = '0;
    for (int place = 0; place < ENTRIES; place++)
      if (place < count + entering && issuing < RATE && issue_ready_i[issuing] &&
          (IN_ORDER == 0 || issuing == place))
        if (pending_d[order_q[place*SlotBits+:SlotBits]*Waits+:Waits] == 0) begin
          picked[issuing*SlotBits+:SlotBits] = SlotBits'(place);
          issuing = issuing + 1;
        end
  end

  always_comb
    for (int lane = 0; lane < RATE; lane++)
      if (32'(picked[lane*SlotBits+:SlotBits]) < count)
        issue_data_o[lane*BITS+:BITS] = token_q[order_q[picked[lane*SlotBits+:SlotBits]*SlotBits+:SlotBits]];
      else issue_data_o[lane*BITS+:BITS] =
          enter_data_i[(32'(picked[lane*SlotBits+:SlotBits])-count)*BITS+:BITS];

  // Each picked slot goes to the end of the list, the last first so that the other places still hold.
  always_comb begin
    order_d = order_q;
    slot = '0;
    for (int lane = RATE - 1; lane >= 0; lane--)
      if (issue_valid_o[lane]) begin
        slot = order_d[picked[lane*SlotBits+:SlotBits]*SlotBits+:SlotBits];
        for (int place = 0; place < ENTRIES; place++)
          if (place >= 32'(picked[lane*SlotBits+:SlotBits]))
            order_d[place*SlotBits+:SlotBits] =
                place == ENTRIES - 1 ? slot : order_d[((place+1)%ENTRIES)*SlotBits+:SlotBits];
      end
  end

  for (genvar lane = 0; lane < RATE; lane++) begin : g_enter
    always_ff @(posedge clk_i)
      if (lane < entering) token_q[order_q[(count+lane)*SlotBits+:SlotBits]] <= enter_data_i[lane*BITS+:BITS];
  end

  always_ff @(posedge clk_i) begin
    pending_q <= pending_d;
    order_q <= order_d;
    count_q <= CountBits'(count + entering - granted_i);
    if (!rst_ni) begin
      for (int place = 0; place < ENTRIES; place++) order_q[place*SlotBits+:SlotBits] <= SlotBits'(place);
      count_q <= '0;
    end
  end
endmodule
