// A FIFO between two clocks. A bit for each slot crosses in place of Gray-coded pointers, which would be
// unsafe at rates above 1 and at depths that are no power of two.
module gfsim_cdc #(
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int DEPTH = 8,
    parameter int STAGES = 2
) (
    input  logic                        in_clk_i,
    input  logic                        out_clk_i,
    input  logic                        rst_ni,
    input  logic [         IN_RATE-1:0] in_valid_i,
    output logic [         IN_RATE-1:0] in_ready_o,
    input  logic [ IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        OUT_RATE-1:0] out_valid_o,
    input  logic [        OUT_RATE-1:0] out_ready_i,
    output logic [OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [                31:0] held_entered_o,
    output logic [                31:0] held_left_o,
    output logic                        busy_o
);
  localparam int SlotBits = DEPTH > 1 ? $clog2(DEPTH) : 1;

  logic [IN_BITS-1:0] slots_q[DEPTH];
  logic [DEPTH-1:0] write_toggles, read_toggles;
  logic [IN_RATE*SlotBits-1:0] write_slots;
  logic [OUT_RATE*SlotBits-1:0] read_slots;
  logic [IN_RATE-1:0] writing;
  logic [OUT_RATE-1:0] reading;
  logic writer_busy, reader_busy;

  assign writing = in_valid_i & in_ready_o;
  assign reading = out_valid_o & out_ready_i;
  gfsim_count #(.LANES(IN_RATE)) i_held_entered (.lanes_i(writing), .count_o(held_entered_o));
  gfsim_count #(.LANES(OUT_RATE)) i_held_left (.lanes_i(reading), .count_o(held_left_o));
  assign busy_o = writer_busy || reader_busy;

  gfsim_cdc_side #(.DEPTH(DEPTH), .STAGES(STAGES), .RATE(IN_RATE), .STARTS(1'b1), .SLOT_BITS(SlotBits)) i_writer (
      .clk_i(in_clk_i), .rst_ni, .can_o(in_ready_o), .slots_o(write_slots), .does_i(writing),
      .toggles_o(write_toggles), .toggles_i(read_toggles), .busy_o(writer_busy)
  );
  gfsim_cdc_side #(.DEPTH(DEPTH), .STAGES(STAGES), .RATE(OUT_RATE), .SLOT_BITS(SlotBits)) i_reader (
      .clk_i(out_clk_i), .rst_ni, .can_o(out_valid_o), .slots_o(read_slots), .does_i(reading),
      .toggles_o(read_toggles), .toggles_i(write_toggles), .busy_o(reader_busy)
  );

  for (genvar lane = 0; lane < IN_RATE; lane++) begin : g_write
    always_ff @(posedge in_clk_i)
      if (writing[lane]) slots_q[write_slots[lane*SlotBits+:SlotBits]] <= in_data_i[lane*IN_BITS+:IN_BITS];
  end
  always_comb
    for (int lane = 0; lane < OUT_RATE; lane++)
      out_data_o[lane*IN_BITS+:IN_BITS] = slots_q[read_slots[lane*SlotBits+:SlotBits]];
endmodule
