// A value for each key. Reads see the registers, and writes land at the clock's edge.
module gfsim_table #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int WRITES_RATE = 1,
    parameter int WRITES_BITS = 8,
    parameter int ENTRIES = 16,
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
  localparam int KeyBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1;

  logic [WRITE_VALUE_WIDTH-1:0] values_q[ENTRIES];
  logic [ENTRIES-1:0] written_q;
  logic [OUT_RATE-1:0] bad_read;
  logic [WRITES_RATE-1:0] bad_write, landing;
  logic [WRITES_RATE*KeyBits-1:0] write_keys;
  logic [KeyBits-1:0] inspected;
  logic unused_inputs;

  gfsim_move #(.IN_RATE(IN_RATE), .OUT_RATE(OUT_RATE)) i_move (
      .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i, .most_i(IN_RATE)
  );
  assign writes_ready_o = '1;
  assign error_o = bad_read != 0 || bad_write != 0;
  assign unused_inputs = ^{in_data_i, writes_data_i, contents_index_i};

  for (genvar lane = 0; lane < OUT_RATE; lane++) begin : g_read
    logic [63:0] key;
    logic [IN_BITS-1:0] answer;

    assign key = 64'(in_data_i[lane%IN_RATE*IN_BITS+KEY_OFFSET+:KEY_WIDTH]);
    assign bad_read[lane] = out_valid_o[lane] && key >= 64'(ENTRIES);
    assign out_data_o[lane*IN_BITS+:IN_BITS] = answer;
    always_comb begin
      answer = in_data_i[lane%IN_RATE*IN_BITS+:IN_BITS];
      answer[VALUE_OFFSET+:VALUE_WIDTH] = written_q[KeyBits'(key)] ? VALUE_WIDTH'(values_q[KeyBits'(key)]) : '0;
    end
  end

  // Of two writes with one key, only the later lands.
  always_comb begin
    landing = writes_valid_i;
    for (int lane = 0; lane < WRITES_RATE; lane++)
      for (int later = lane + 1; later < WRITES_RATE; later++)
        if (writes_valid_i[later] && write_keys[later*KeyBits+:KeyBits] == write_keys[lane*KeyBits+:KeyBits])
          landing[lane] = 1'b0;
  end

  for (genvar lane = 0; lane < WRITES_RATE; lane++) begin : g_write
    logic [63:0] key;

    assign key = 64'(writes_data_i[lane*WRITES_BITS+WRITE_KEY_OFFSET+:WRITE_KEY_WIDTH]);
    assign write_keys[lane*KeyBits+:KeyBits] = KeyBits'(key);
    assign bad_write[lane] = writes_valid_i[lane] && key >= 64'(ENTRIES);
    always_ff @(posedge clk_i)
      if (landing[lane])
        values_q[KeyBits'(key)] <= writes_data_i[lane*WRITES_BITS+WRITE_VALUE_OFFSET+:WRITE_VALUE_WIDTH];
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) written_q <= '0;
    else
      for (int lane = 0; lane < WRITES_RATE; lane++)
        if (landing[lane]) written_q[write_keys[lane*KeyBits+:KeyBits]] <= 1'b1;

  assign inspected = contents_index_i[KeyBits-1:0];
  assign contents_count_o = ENTRIES;
  assign contents_word_o = written_q[inspected] ? 64'(values_q[inspected]) : '0;
endmodule
