// Replaces keys by tags. A tag is the number of a pool entry plus 1, under a generation bit; 0 is no tag.
module gfsim_rename #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 16,
    parameter int RELEASED_RATE = 1,
    parameter int RELEASED_BITS = 4,
    parameter int OUT_RATE = 1,
    parameter int TAGS = 4,
    parameter int ENTRIES = 4,
    parameter int GENERATIONS = 0,
    parameter int READS_OFFSET = 0,
    parameter int READS_COUNT = 2,
    parameter int WRITES_OFFSET = 8,
    parameter int WRITES_WIDTH = 4,
    parameter int WRITES_COUNT = 2,
    parameter int WRITES_STRIDE = 4,
    parameter int COUNT_OFFSET = 0,
    parameter int COUNT_WIDTH = 4,
    parameter int SIZES_OFFSET = 0,
    parameter int SIZES_WIDTH = 1,
    parameter int SIZES_COUNT = 0,
    parameter int SIZES_STRIDE = 1,
    parameter logic [63:0] BYTES = 1
) (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic [                    IN_RATE-1:0] in_valid_i,
    output logic [                    IN_RATE-1:0] in_ready_o,
    input  logic [            IN_RATE*IN_BITS-1:0] in_data_i,
    input  logic [              RELEASED_RATE-1:0] released_valid_i,
    output logic [              RELEASED_RATE-1:0] released_ready_o,
    input  logic [RELEASED_RATE*RELEASED_BITS-1:0] released_data_i,
    output logic [                   OUT_RATE-1:0] out_valid_o,
    input  logic [                   OUT_RATE-1:0] out_ready_i,
    output logic [           OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                           31:0] tags_entered_o,
    output logic [                           31:0] tags_left_o,
    output logic [                           31:0] bytes_entered_o,
    output logic [                           31:0] bytes_left_o,
    output logic                                   error_o
);
  localparam int Alternate = 0;
  localparam int Width = IN_RATE < OUT_RATE ? IN_RATE : OUT_RATE;
  localparam int TagBits = WRITES_WIDTH;  // the two lists have one width, and so one stride
  localparam int Stride = WRITES_STRIDE;
  localparam int Writes = Width * WRITES_COUNT;
  localparam int Chunk = TAGS < 32 ? TAGS : 32;
  localparam int Chunks = (TAGS + Chunk - 1) / Chunk;
  localparam int EntryBits = $clog2(ENTRIES + 1);
  localparam int HeldBits = $clog2(TAGS + 1);

  // The map from keys, less 1, to tags.
  logic [TagBits-1:0] tag_of_q[TAGS];
  logic [TAGS-1:0] mapped_q;
  // The pool.
  logic [Chunks*Chunk-1:0] taken_q, taken_d;
  logic [TAGS-1:0] generation_q, generation_d;
  logic [HeldBits-1:0] held_q;
  // A ring with, for each token in flight, the tags that its writes displaced.
  logic [WRITES_COUNT*TagBits-1:0] displaced_q[ENTRIES];
  logic [EntryBits-1:0] oldest_q, in_flight_q;

  // The bytes of each tag that is held, and their sum.
  logic [SIZES_WIDTH-1:0] size_q[SIZES_COUNT != 0 ? TAGS : 1];
  logic [63:0] live_q, live_d, wanted_bytes;

  // This cycle's writes, in order. A write stops being current when a later one has the same key.
  logic [Writes-1:0] current;
  logic [Writes*TagBits-1:0] keys, tags, displaced;

  // Which elements of the tokens' lists are replaced, and the tags that replace their reads.
  logic [Writes-1:0] is_write;
  logic [Width*READS_COUNT-1:0] is_read;
  logic [Width*READS_COUNT*TagBits-1:0] reads;

  logic [READS_COUNT*TagBits-1:0] found;
  logic [WRITES_COUNT*TagBits-1:0] freed;
  logic [TagBits-1:0] key, tag;
  logic [63:0] run_length;
  logic [31:0] releases, renames, wanted, kept, id, chunk;
  logic moving, listed, bad_release, bad_key;

  function automatic logic [31:0] entry(input logic [EntryBits-1:0] oldest, input logic [31:0] ahead);
    entry = 32'(oldest) + ahead >= ENTRIES ? 32'(oldest) + ahead - ENTRIES : 32'(oldest) + ahead;
  endfunction

  // The tag of a key, given what the map holds for it and the writes of this cycle so far.
  function automatic logic [TagBits-1:0] forwarded(input logic [TagBits-1:0] of,
                                                   input logic [TagBits-1:0] stored,
                                                   input logic [Writes-1:0] valid,
                                                   input logic [Writes*TagBits-1:0] written_keys,
                                                   input logic [Writes*TagBits-1:0] written_tags);
    forwarded = stored;
    for (int n = 0; n < Writes; n++)
      forwarded =
          valid[n] && written_keys[n*TagBits+:TagBits] == of ? written_tags[n*TagBits+:TagBits] : forwarded;
  endfunction

  function automatic logic [Writes-1:0] writes_of(input logic [TagBits-1:0] of,
                                                  input logic [Writes*TagBits-1:0] written_keys);
    for (int n = 0; n < Writes; n++) writes_of[n] = written_keys[n*TagBits+:TagBits] == of;
  endfunction

  assign released_ready_o = '1;
  assign error_o = bad_release || bad_key;
  always_comb begin
    releases = '0;
    bad_release = 1'b0;
    for (int lane = 0; lane < RELEASED_RATE; lane++) begin
      run_length =
          released_valid_i[lane] ? 64'(released_data_i[lane*RELEASED_BITS+COUNT_OFFSET+:COUNT_WIDTH]) : '0;
      if (run_length > 64'(in_flight_q) - 64'(releases)) bad_release = 1'b1;
      else releases = releases + 32'(run_length);
    end
  end

  always_comb begin
    taken_d = taken_q;
    generation_d = generation_q;
    in_ready_o = 0;
    out_valid_o = 0;
    is_write = 0;
    is_read = 0;
    reads = 0;
    current = 0;
    keys = 0;
    tags = 0;
    displaced = 0;
    found = 0;
    freed = 0;
    {key, tag, listed, bad_key} = '0;
    {tags_entered_o, tags_left_o} = '0;
    {renames, wanted} = '0;
    {kept, id} = '0;
    chunk = '0;
    live_d = live_q;
    wanted_bytes = '0;
    bytes_entered_o = '0;

    if (releases != 0)
      for (int n = 0; n < ENTRIES; n++)
        if (n < releases) begin
          freed = displaced_q[entry(oldest_q, n)];
          for (int w = 0; w < WRITES_COUNT; w++)
            if (freed[w*TagBits+:TagBits] != 0) begin
              taken_d[32'(freed[w*TagBits+:TagBits-1])-1] = 1'b0;
              tags_left_o = tags_left_o + 1;
              if (SIZES_COUNT != 0) live_d = live_d - 64'(size_q[32'(freed[w*TagBits+:TagBits-1])-1]);
            end
        end
    bytes_left_o = 32'(live_q - live_d);

    moving = 1'b1;
    for (int lane = 0; lane < Width; lane++)
      if (moving && in_valid_i[lane]) begin
        wanted = '0;
        for (int w = 0; w < WRITES_COUNT; w++)
          wanted += 32'(wanted == w && in_data_i[lane*IN_BITS+WRITES_OFFSET+w*Stride+:TagBits] != 0);
        wanted_bytes = '0;
        for (int w = 0; w < SIZES_COUNT; w++)
          if (w < wanted) wanted_bytes += 64'(in_data_i[lane*IN_BITS+SIZES_OFFSET+w*SIZES_STRIDE+:SIZES_WIDTH]);
        moving = out_ready_i[lane] && 32'(in_flight_q) - releases + lane < ENTRIES &&
            32'(held_q) - tags_left_o + tags_entered_o + wanted <= TAGS &&
            (SIZES_COUNT == 0 || live_d + wanted_bytes <= BYTES);

        if (moving) begin
          // Reads of keys that were never written are dropped, and the rest close up.
          listed = 1'b1;
          kept = '0;
          found = 0;
          for (int r = 0; r < READS_COUNT; r++) begin
            key = in_data_i[lane*IN_BITS+READS_OFFSET+r*Stride+:TagBits];
            listed = listed && key != 0;
            is_read[lane*READS_COUNT+r] = listed;
            if (listed) begin
              bad_key = bad_key || 32'(key) > TAGS;
              tag = forwarded(key, mapped_q[32'(key)-1] ? tag_of_q[32'(key)-1] : '0, current, keys, tags);
              found |= (READS_COUNT * TagBits)'(tag) << (kept * TagBits);
              kept = kept + 32'(tag != 0);
            end
          end
          reads[lane*READS_COUNT*TagBits+:READS_COUNT*TagBits] = found;

          for (int w = 0; w < WRITES_COUNT; w++)
            if (w < wanted) begin
              for (int n = Chunks - 1; n >= 0; n--) chunk = &taken_d[n*Chunk+:Chunk] ? chunk : n;
              for (int n = Chunk - 1; n >= 0; n--) id = taken_d[chunk*Chunk+n] ? id : chunk * Chunk + n;
              tag = {GENERATIONS == Alternate && generation_d[id], (TagBits - 1)'(id + 1)};
              taken_d[id] = 1'b1;
              generation_d[id] = !generation_d[id];

              key = in_data_i[lane*IN_BITS+WRITES_OFFSET+w*Stride+:TagBits];
              bad_key = bad_key || 32'(key) > TAGS;
              is_write[lane*WRITES_COUNT+w] = 1'b1;
              displaced[(lane*WRITES_COUNT+w)*TagBits+:TagBits] =
                  forwarded(key, mapped_q[32'(key)-1] ? tag_of_q[32'(key)-1] : '0, current, keys, tags);
              current &= ~writes_of(key, keys);
              current[lane*WRITES_COUNT+w] = 1'b1;
              keys[(lane*WRITES_COUNT+w)*TagBits+:TagBits] = key;
              tags[(lane*WRITES_COUNT+w)*TagBits+:TagBits] = tag;
            end

          tags_entered_o = tags_entered_o + wanted;
          live_d = live_d + wanted_bytes;
          bytes_entered_o = bytes_entered_o + 32'(wanted_bytes);
          renames = lane + 1;
          in_ready_o[lane] = 1'b1;
          out_valid_o[lane] = 1'b1;
        end
      end
  end

  always_comb begin
    out_data_o = (OUT_RATE * IN_BITS)'(in_data_i[Width*IN_BITS-1:0]);
    for (int lane = 0; lane < Width; lane++)
      if (out_valid_o[lane]) begin
        for (int r = 0; r < READS_COUNT; r++)
          if (is_read[lane*READS_COUNT+r])
            out_data_o[lane*IN_BITS+READS_OFFSET+r*Stride+:TagBits] =
                reads[(lane*READS_COUNT+r)*TagBits+:TagBits];
        for (int w = 0; w < WRITES_COUNT; w++)
          if (is_write[lane*WRITES_COUNT+w])
            out_data_o[lane*IN_BITS+WRITES_OFFSET+w*Stride+:TagBits] =
                tags[(lane*WRITES_COUNT+w)*TagBits+:TagBits];
      end
  end

  for (genvar n = 0; n < Writes; n++) begin : g_map
    always_ff @(posedge clk_i)
      if (current[n]) tag_of_q[32'(keys[n*TagBits+:TagBits])-1] <= tags[n*TagBits+:TagBits];
    always_ff @(posedge clk_i)
      if (SIZES_COUNT != 0 && is_write[n])
        size_q[32'(tags[n*TagBits+:TagBits-1])-1] <=
            in_data_i[n/WRITES_COUNT*IN_BITS+SIZES_OFFSET+n%WRITES_COUNT*SIZES_STRIDE+:SIZES_WIDTH];
  end

  for (genvar lane = 0; lane < Width; lane++) begin : g_ring
    always_ff @(posedge clk_i)
      if (lane < renames)
        displaced_q[entry(EntryBits'(entry(oldest_q, 32'(in_flight_q))), lane)] <=
            displaced[lane*WRITES_COUNT*TagBits+:WRITES_COUNT*TagBits];
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      mapped_q <= 0;
      taken_q <= 0;
      generation_q <= 0;
      live_q <= '0;
      {held_q, oldest_q, in_flight_q} <= '0;
    end else if (renames != 0 || releases != 0) begin
      for (int n = 0; n < Writes; n++) if (current[n]) mapped_q[32'(keys[n*TagBits+:TagBits])-1] <= 1'b1;
      taken_q <= taken_d;
      live_q <= live_d;
      generation_q <= generation_d;
      held_q <= HeldBits'(32'(held_q) + tags_entered_o - tags_left_o);
      oldest_q <= EntryBits'(entry(oldest_q, releases));
      in_flight_q <= EntryBits'(32'(in_flight_q) + renames - releases);
    end
endmodule
