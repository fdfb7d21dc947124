// A value for each key. A cycle's accesses are its reads and then its writes; each read sees the updates before it.
module gfsim_table #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int WRITES_RATE = 1,
    parameter int WRITES_BITS = 8,
    parameter int ENTRIES = 16,
    parameter int WAYS = 0,
    parameter int UPDATE = 0,
    parameter int ALLOCATE = 0,
    parameter int OPERAND_OFFSET = 0,
    parameter int OPERAND_WIDTH = 1,
    parameter int OPERAND_COUNT = 0,
    parameter int HIT_OFFSET = 0,
    parameter int HIT_WIDTH = 1,
    parameter int HIT_COUNT = 0,
    parameter int KEY_OFFSET = 0,
    parameter int KEY_WIDTH = 4,
    parameter int VALUE_OFFSET = 4,
    parameter int VALUE_WIDTH = 4,
    parameter int WRITE_KEY_OFFSET = 0,
    parameter int WRITE_KEY_WIDTH = 4,
    parameter int WRITE_VALUE_OFFSET = 4,
    parameter int WRITE_VALUE_WIDTH = 4
) (
    input  logic                               clk_i,
    input  logic                               rst_ni,
    input  logic [                IN_RATE-1:0] in_valid_i,
    output logic [                IN_RATE-1:0] in_ready_o,
    input  logic [        IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [               OUT_RATE-1:0] out_valid_o,
    input  logic [               OUT_RATE-1:0] out_ready_i,
    output logic [       OUT_RATE*IN_BITS-1:0] out_data_o,
    input  logic [            WRITES_RATE-1:0] writes_valid_i,
    output logic [            WRITES_RATE-1:0] writes_ready_o,
    input  logic [WRITES_RATE*WRITES_BITS-1:0] writes_data_i,
    output logic                               error_o,
    output logic [                       31:0] contents_count_o,
    input  logic [                       31:0] contents_index_i,
    output logic [                       63:0] contents_word_o
);
  localparam int None = 0, Add = 1, Write = 2, Min = 3, Max = 4;
  localparam int ByReads = 1, ByWrites = 2;
  localparam int EntryBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1;
  localparam int Accesses = OUT_RATE + WRITES_RATE;

  logic [VALUE_WIDTH-1:0] values_q[ENTRIES];
  logic [ENTRIES-1:0] written_q;
  logic [Accesses-1:0] active, storing, landing;
  logic [Accesses*64-1:0] keys;
  logic [Accesses*EntryBits-1:0] entries;
  logic [Accesses*VALUE_WIDTH-1:0] stored;
  logic [VALUE_WIDTH-1:0] value, operand;
  logic [EntryBits-1:0] entry, inspected;
  logic hit, allocates, unused_inputs;

  assign writes_ready_o = WAYS == 0 ? '1 : WRITES_RATE'(1);
  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(WAYS == 0 ? IN_RATE : 32'(!writes_valid_i[0]))
  );
  assign active = {writes_valid_i & writes_ready_o, out_valid_o};
  assign unused_inputs = ^{in_data_i, writes_data_i, contents_index_i, keys};

  always_comb begin
    for (int lane = 0; lane < OUT_RATE; lane++)
      keys[lane*64+:64] = 64'(in_data_i[lane%IN_RATE*IN_BITS+KEY_OFFSET+:KEY_WIDTH]);
    for (int lane = 0; lane < WRITES_RATE; lane++)
      keys[(OUT_RATE+lane)*64+:64] = 64'(writes_data_i[lane*WRITES_BITS+WRITE_KEY_OFFSET+:WRITE_KEY_WIDTH]);
  end

  if (WAYS == 0) begin : g_direct
    assign {hit, allocates} = 2'b10;
    always_comb begin
      error_o = 1'b0;
      for (int n = 0; n < Accesses; n++) begin
        entries[n*EntryBits+:EntryBits] = keys[n*64+:EntryBits];
        error_o = error_o || active[n] && keys[n*64+:64] >= 64'(ENTRIES);
      end
    end
    logic unused_policy;
    assign unused_policy = ALLOCATE == ByReads || ALLOCATE == ByWrites;
  end else begin : g_associative
    logic [EntryBits-1:0] found;
    logic writing;

    assign writing = active[OUT_RATE];
    assign allocates = ALLOCATE != (writing ? ByReads : ByWrites);
    assign entries = {Accesses{found}};
    assign error_o = 1'b0;
    gfsim_table_sets #(.ENTRIES(ENTRIES), .WAYS(WAYS)) u_sets (
        .clk_i, .rst_ni,
        .key_i(writing ? keys[OUT_RATE*64+:64] : keys[63:0]), .hit_o(hit), .entry_o(found),
        .use_i(writing ? allocates : active[0] && (hit || allocates))
    );
  end

  always_comb begin
    storing = '0;
    stored = 0;
    for (int lane = 0; lane < OUT_RATE; lane++) begin
      entry = entries[lane*EntryBits+:EntryBits];
      value = hit && written_q[entry] ? values_q[entry] : '0;
      for (int earlier = 0; earlier < OUT_RATE; earlier++)
        if (storing[earlier] && entries[earlier*EntryBits+:EntryBits] == entry)
          value = stored[earlier*VALUE_WIDTH+:VALUE_WIDTH];
      out_data_o[lane*IN_BITS+:IN_BITS] = in_data_i[lane%IN_RATE*IN_BITS+:IN_BITS];
      out_data_o[lane*IN_BITS+VALUE_OFFSET+:VALUE_WIDTH] = value;
      if (HIT_COUNT != 0) out_data_o[lane*IN_BITS+HIT_OFFSET+:HIT_WIDTH] = HIT_WIDTH'(hit);

      operand = OPERAND_COUNT == 0 ? VALUE_WIDTH'(1)
                                   : VALUE_WIDTH'(in_data_i[lane%IN_RATE*IN_BITS+OPERAND_OFFSET+:OPERAND_WIDTH]);
      if (UPDATE == Add) value = value + operand;
      if (UPDATE == Write || UPDATE == Min && operand < value || UPDATE == Max && operand > value) value = operand;
      stored[lane*VALUE_WIDTH+:VALUE_WIDTH] = value;
      storing[lane] = active[lane] && (hit ? UPDATE != None : allocates);
    end
    for (int lane = 0; lane < WRITES_RATE; lane++) begin
      stored[(OUT_RATE+lane)*VALUE_WIDTH+:VALUE_WIDTH] =
          VALUE_WIDTH'(writes_data_i[lane*WRITES_BITS+WRITE_VALUE_OFFSET+:WRITE_VALUE_WIDTH]);
      storing[OUT_RATE+lane] = active[OUT_RATE+lane] && (hit || allocates);
    end

    // Of two that store in one entry, only the later lands.
    landing = storing;
    for (int n = 0; n < Accesses; n++)
      for (int later = n + 1; later < Accesses; later++)
        if (storing[later] && entries[later*EntryBits+:EntryBits] == entries[n*EntryBits+:EntryBits])
          landing[n] = 1'b0;
  end

  for (genvar n = 0; n < Accesses; n++) begin : g_store
    always_ff @(posedge clk_i)
      if (landing[n]) values_q[entries[n*EntryBits+:EntryBits]] <= stored[n*VALUE_WIDTH+:VALUE_WIDTH];
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) written_q <= 0;
    else for (int n = 0; n < Accesses; n++) if (landing[n]) written_q[entries[n*EntryBits+:EntryBits]] <= 1'b1;

  assign inspected = contents_index_i[EntryBits-1:0];
  assign contents_count_o = ENTRIES;
  assign contents_word_o = written_q[inspected] ? 64'(values_q[inspected]) : '0;
endmodule
