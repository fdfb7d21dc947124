// Banked storage in front of a pipeline for each port. A bank takes one access at a time,
// so those of a cycle never meet.
module gfsim_memory #(
    parameter int IN_COUNT = 1,
    parameter int IN_RATE = 1,
    parameter int IN_BITS = 8,
    parameter int OUT_RATE = 1,
    parameter int WORDS = 16,
    parameter int BANKS = 2,
    parameter int LATENCY = 1,
    parameter int BANK_CYCLES = 1,
    parameter int ADDRESS_OFFSET = 0,
    parameter int ADDRESS_WIDTH = 4,
    parameter int WRITE_OFFSET = 4,
    parameter int WRITE_WIDTH = 1,
    parameter int WRITE_COUNT = 1,
    parameter int DATA_OFFSET = 5,
    parameter int DATA_WIDTH = 3,
    parameter int RESULT_OFFSET = 0,
    parameter int RESULT_WIDTH = 1,
    parameter int RESULT_COUNT = 0,
    parameter int ANSWER = 0,
    parameter logic [63:0] INIT = 0
) (
    input  logic                                 clk_i,
    input  logic                                 rst_ni,
    input  logic [         IN_COUNT*IN_RATE-1:0] in_valid_i,
    output logic [         IN_COUNT*IN_RATE-1:0] in_ready_o,
    input  logic [ IN_COUNT*IN_RATE*IN_BITS-1:0] in_data_i,
    output logic [        IN_COUNT*OUT_RATE-1:0] out_valid_o,
    input  logic [        IN_COUNT*OUT_RATE-1:0] out_ready_i,
    output logic [IN_COUNT*OUT_RATE*IN_BITS-1:0] out_data_o,
    output logic [              IN_COUNT*32-1:0] stages_entered_o,
    output logic [              IN_COUNT*32-1:0] stages_left_o,
    output logic                                 error_o,
    output logic                                 busy_o,
    output logic [                         31:0] contents_count_o,
    input  logic [                         31:0] contents_index_i,
    output logic [                         63:0] contents_word_o
);
  localparam int Old = 1;
  localparam int Lanes = IN_COUNT * IN_RATE;
  localparam int WordBits = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam int BankBits = BANKS > 1 ? $clog2(BANKS) : 1;
  localparam int TimerBits = BANK_CYCLES > 1 ? $clog2(BANK_CYCLES) : 1;

  logic [DATA_WIDTH-1:0] cells_q[WORDS];
  logic [Lanes-1:0] stage_ready, in_range;
  logic [Lanes*BankBits-1:0] bank;
  logic [Lanes*IN_BITS-1:0] responses;
  logic [BANKS-1:0] recovering, claimed;
  logic [IN_COUNT-1:0] in_flight;
  logic in_order, unused_index;

  // As in an SRAM, reset does not reach the cells.
  initial for (int word = 0; word < WORDS; word++) cells_q[word] = DATA_WIDTH'(INIT);

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [63:0] address;
    logic [WordBits-1:0] word;
    logic [IN_BITS-1:0] request, response;
    logic [DATA_WIDTH-1:0] answer;
    logic writes;

    assign request = in_data_i[lane*IN_BITS+:IN_BITS];
    assign address = 64'(request[ADDRESS_OFFSET+:ADDRESS_WIDTH]);
    assign word = WordBits'(address);
    assign writes = WRITE_COUNT != 0 && request[WRITE_OFFSET+:WRITE_WIDTH] != 0;
    assign in_range[lane] = address < 64'(WORDS);
    assign bank[lane*BankBits+:BankBits] = BankBits'(32'(word) % BANKS);
    assign responses[lane*IN_BITS+:IN_BITS] = response;

    always_comb begin
      response = request;
      answer = writes && ANSWER != Old ? request[DATA_OFFSET+:DATA_WIDTH] : cells_q[word];
      if (RESULT_COUNT != 0) response[RESULT_OFFSET+:RESULT_WIDTH] = RESULT_WIDTH'(answer);
      else response[DATA_OFFSET+:DATA_WIDTH] = answer;
    end
    always_ff @(posedge clk_i)
      if (rst_ni && in_ready_o[lane] && writes) cells_q[word] <= request[DATA_OFFSET+:DATA_WIDTH];
  end

  always_comb begin
    in_ready_o = '0;
    claimed = '0;
    error_o = 1'b0;
    in_order = 1'b1;
    for (int lane = 0; lane < Lanes; lane++) begin
      in_order = in_order || lane % IN_RATE == 0;
      if (in_order && in_valid_i[lane] && stage_ready[lane]) begin
        error_o = error_o || !in_range[lane];
        in_order = in_range[lane] && !recovering[bank[lane*BankBits+:BankBits]]
            && !claimed[bank[lane*BankBits+:BankBits]];
        in_ready_o[lane] = in_order;
        if (in_order) claimed[bank[lane*BankBits+:BankBits]] = 1'b1;
      end
    end
  end

  for (genvar b = 0; b < BANKS; b++) begin : g_bank
    logic [TimerBits-1:0] left_q;

    assign recovering[b] = left_q != 0;
    always_ff @(posedge clk_i)
      if (!rst_ni) left_q <= '0;
      else if (claimed[b]) left_q <= TimerBits'(BANK_CYCLES - 1);
      else if (recovering[b]) left_q <= left_q - 1'b1;
  end

  for (genvar port = 0; port < IN_COUNT; port++) begin : g_port
    gfsim_pipeline #(.IN_RATE(IN_RATE), .IN_BITS(IN_BITS), .OUT_RATE(OUT_RATE), .STAGES(LATENCY)) i_stages (
        .clk_i, .rst_ni,
        .in_valid_i(in_ready_o[port*IN_RATE+:IN_RATE]),
        .in_ready_o(stage_ready[port*IN_RATE+:IN_RATE]),
        .in_data_i(responses[port*IN_RATE*IN_BITS+:IN_RATE*IN_BITS]),
        .out_valid_o(out_valid_o[port*OUT_RATE+:OUT_RATE]),
        .out_ready_i(out_ready_i[port*OUT_RATE+:OUT_RATE]),
        .out_data_o(out_data_o[port*OUT_RATE*IN_BITS+:OUT_RATE*IN_BITS]),
        .stages_entered_o(stages_entered_o[port*32+:32]),
        .stages_left_o(stages_left_o[port*32+:32]),
        .busy_o(in_flight[port])
    );
  end

  assign busy_o = in_flight != 0 || recovering != 0;
  assign contents_count_o = WORDS;
  assign contents_word_o = 64'(cells_q[contents_index_i[WordBits-1:0]]);
  assign unused_index = ^contents_index_i;
endmodule
