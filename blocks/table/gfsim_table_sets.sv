// The tags of an associative table. On a miss, `entry_o` is the lowest unused way of the key's set, or else
// the least recently used.
module gfsim_table_sets #(
    parameter int ENTRIES = 4,
    parameter int WAYS = 2,
    localparam int EntryBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic [         63:0] key_i,
    output logic                 hit_o,
    output logic [EntryBits-1:0] entry_o,
    input  logic                 use_i  // the entry takes the key, and becomes the newest
);
  localparam int Sets = ENTRIES / WAYS;

  logic [63:0] key_q[ENTRIES], last_use_q[ENTRIES];
  logic [ENTRIES-1:0] valid_q;
  logic [63:0] uses_q, age, oldest;
  logic [EntryBits-1:0] entry;

  always_comb begin
    hit_o = 1'b0;
    entry_o = '0;
    oldest = '1;
    for (int way = 0; way < WAYS; way++) begin
      entry = EntryBits'(32'(key_i % 64'(Sets)) * WAYS + way);
      age = valid_q[entry] ? last_use_q[entry] : '0;
      if (valid_q[entry] && key_q[entry] == key_i) {hit_o, entry_o} = {1'b1, entry};
      else if (!hit_o && age < oldest) {oldest, entry_o} = {age, entry};
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      valid_q <= 0;
      uses_q <= 1;
    end else if (use_i) begin
      valid_q[entry_o] <= 1'b1;
      key_q[entry_o] <= key_i;
      last_use_q[entry_o] <= uses_q;
      uses_q <= uses_q + 1;
    end
endmodule
