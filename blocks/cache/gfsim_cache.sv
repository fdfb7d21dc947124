// The tags of a write-back cache with entries of any size. This is a behavioural reference: it does all the
// look-ups of a cycle one after another, in loops that no synthesis tool would take.
module gfsim_cache #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int FILLS_RATE = 1,
    parameter int FILLS_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int ENTRIES = 16,
    parameter int KEY_OFFSET = 0,
    parameter int KEY_WIDTH = 2,
    parameter int KEYS_OFFSET = 2,
    parameter int KEYS_WIDTH = 1,
    parameter int SIZE_OFFSET = 3,
    parameter int SIZE_WIDTH = 2,
    parameter int DIRTIES_OFFSET = 5,
    parameter int DIRTIES_WIDTH = 1,
    parameter int MISSES_OFFSET = 6,
    parameter int MISSES_WIDTH = 1,
    parameter int WRITTEN_BACK_OFFSET = 7,
    parameter int WRITTEN_BACK_WIDTH = 1,
    parameter int AGE_COUNT = 1,
    parameter int AGE_OFFSET = 0,
    parameter int AGE_WIDTH = 2
) (
    input  logic                             clk_i,
    input  logic                             rst_ni,
    input  logic [              IN_RATE-1:0] in_valid_i,
    output logic [              IN_RATE-1:0] in_ready_o,
    input  logic [      IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [           FILLS_RATE-1:0] fills_valid_i,
    output logic [           FILLS_RATE-1:0] fills_ready_o,
    input  logic [FILLS_RATE*FILLS_BITS-1:0] fills_data_i,
    input  logic [                     63:0] capacity_i,
    output logic [             OUT_RATE-1:0] out_valid_o,
    input  logic [             OUT_RATE-1:0] out_ready_i,
    output logic [     OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                     31:0] held_entered_o,
    output logic [                     31:0] held_left_o
);
  localparam int EntryBits = ENTRIES > 1 ? $clog2(ENTRIES) : 1;

  logic [IN_RATE*IN_BITS-1:0] held_q;
  logic [31:0] first_q, end_q, pushes, pops;
  logic [63:0] now_q;
  logic emptied;

  always_comb begin
    pushes = '0;
    for (int n = 0; n < OUT_RATE; n++) begin
      out_valid_o[n] = first_q + n < end_q && out_ready_i[n];
      out_data_o[n*IN_BITS+:IN_BITS] = held_q[(first_q+n)%IN_RATE*IN_BITS+:IN_BITS];
      pushes = pushes + 32'(out_valid_o[n]);
    end
  end

  gfsim_count #(.LANES(IN_RATE)) i_pops (.lanes_i(in_valid_i & in_ready_o), .count_o(pops));
  assign emptied = first_q + pushes == end_q;
  assign in_ready_o = {IN_RATE{emptied}};
  assign fills_ready_o = '1;
  assign held_entered_o = 32'(pops != 0);
  assign held_left_o = 32'(emptied && pushes != 0);

  always_ff @(posedge clk_i) begin
    now_q   <= rst_ni ? now_q + 1 : '0;
    first_q <= !rst_ni || emptied ? '0 : first_q + pushes;
    end_q   <= !rst_ni ? '0 : emptied ? pops : end_q;
  end

  // The entries are the first `count` of each array. Nothing outside this process reads them.
  /* verilator lint_off BLKSEQ */
  always_ff @(posedge clk_i) begin : look_up
    logic [63:0] keys[ENTRIES], sizes[ENTRIES], last_used[ENTRIES], fetched_at[ENTRIES];
    logic dirty[ENTRIES], fetched[ENTRIES], dirties;
    logic [63:0] uses, total_size, key, size, misses, written_back, age;
    logic [IN_BITS-1:0] token;
    logic [EntryBits-1:0] oldest;
    int count, found;

    if (!rst_ni) begin
      count = 0;
      uses = '0;
      total_size = '0;
    end else
      for (int n = 0; n < IN_RATE + FILLS_RATE; n++)
        if (n < IN_RATE ? in_valid_i[n%IN_RATE] && emptied : fills_valid_i[(n-IN_RATE)%FILLS_RATE]) begin
          token = n < IN_RATE ? in_data_i[n%IN_RATE*IN_BITS+:IN_BITS]
                              : IN_BITS'(fills_data_i[(n+FILLS_RATE*IN_RATE-IN_RATE)%FILLS_RATE*FILLS_BITS+:FILLS_BITS]);
          size = 64'(token[SIZE_OFFSET+:SIZE_WIDTH]);
          misses = '0;
          written_back = '0;
          age = ~(~64'd0 << AGE_WIDTH);
          dirties = token[DIRTIES_OFFSET+:DIRTIES_WIDTH] != 0;
          for (int i = 0; i < 32'(token[KEYS_OFFSET+:KEYS_WIDTH]); i++) begin
            key   = 64'(token[KEY_OFFSET+:KEY_WIDTH]) + 64'(i);
            found = 0;
            while (found < count && keys[found] != key) found++;
            if (found == count) begin
              misses++;
              while (count == ENTRIES || (count > 0 && total_size + size > capacity_i)) begin
                oldest = 0;
                for (int other = 1; other < count; other++) if (last_used[other] < last_used[oldest]) oldest = EntryBits'(other);
                if (dirty[oldest]) written_back += sizes[oldest];
                total_size -= sizes[oldest];
                count--;
                keys[oldest] = keys[count];
                sizes[oldest] = sizes[count];
                last_used[oldest] = last_used[count];
                dirty[oldest] = dirty[count];
                fetched[oldest] = fetched[count];
                fetched_at[oldest] = fetched_at[count];
              end
              found = count;
              count++;
              keys[found]  = key;
              sizes[found] = size;
              dirty[found] = 1'b0;
              fetched[found] = n < IN_RATE && !dirties;
              fetched_at[found] = now_q;
              total_size += size;
            end else if (fetched[found] && now_q - fetched_at[found] < age) age = now_q - fetched_at[found];
            uses++;
            last_used[found] = uses;
            dirty[found] = dirty[found] || dirties;
          end
          if (AGE_COUNT != 0) token[AGE_OFFSET+:AGE_WIDTH] = AGE_WIDTH'(age);
          token[MISSES_OFFSET+:MISSES_WIDTH] = MISSES_WIDTH'(misses);
          token[WRITTEN_BACK_OFFSET+:WRITTEN_BACK_WIDTH] = WRITTEN_BACK_WIDTH'(written_back);
          if (n < IN_RATE) held_q[n%IN_RATE*IN_BITS+:IN_BITS] <= token;
        end
  end
  /* verilator lint_on BLKSEQ */
endmodule
